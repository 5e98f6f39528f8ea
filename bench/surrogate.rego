# The benchmark also gives this file as the hash key, since any 16 bytes will do.
package traceveil.custom

action := "surrogate" if input.finding.kind in {"name", "email"}

action := "hash" if input.finding.kind == "ip"
