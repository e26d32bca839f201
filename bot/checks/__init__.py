"""What the set-up page and `clipartbot doctor` check, each with its mend."""
