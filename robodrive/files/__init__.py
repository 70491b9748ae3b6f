"""Files that users write or keep: boards, programs, fleets and journals."""
