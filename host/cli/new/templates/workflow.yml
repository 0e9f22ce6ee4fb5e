# Set the repository variable CROSSFEED_GIT to the URL that you installed Crossfeed from.
name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install Crossfeed
        env:
          CROSSFEED_GIT: ${{ vars.CROSSFEED_GIT }}
        run: |
          rustup default stable
          cargo install --locked --git "${CROSSFEED_GIT:?set this repository variable}" crossfeed
      - run: crossfeed build
      - run: crossfeed check --deny-warnings
      - run: crossfeed test
      - run: crossfeed test --shuffle
