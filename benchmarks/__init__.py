"""Speed, as ratios from one run. docs/performance.md says how to start each benchmark."""
