debian cmake libgtest-dev catch2
