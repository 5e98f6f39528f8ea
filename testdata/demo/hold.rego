# Holds a record that had a card number in it, until a reviewer releases it.
package traceveil.custom

route := "hold" if input.finding.kind == "card"

reason := "a card number was sent" if input.finding.kind == "card"
