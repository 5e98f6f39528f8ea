# This file is as secret as the skills in it. Keep it out of repositories and logs.
# Add to or delete from numbers, names and terms. List under public what may be shown.
traceveil_skill_index: 1
skills:
  - name: ferry-loading
    numbers: ["0.83", 17%, "412", 26 minutes]
    names: [GANNETEYE, deck_ops.lane_weights_v2]
    terms: [trimcalc]
    public: [26 minutes]
    text: |
      Fill the lower deck to 0.83 and keep 17% of the lanes for walk-ups. Stop at 412 tonnes.
      Close the gate 26 minutes before sailing. Ask GANNETEYE, read deck_ops.lane_weights_v2 and run `trimcalc`.
