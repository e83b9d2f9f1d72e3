- id: celmill-check
  name: celmill check
  description: Finds broken sprite animations
  entry: packaging/hooks/check
  language: script
  args: [--strict]
  # A frame is judged with its neighbours, and a deleted one is among no file names.
  pass_filenames: false
  always_run: true
