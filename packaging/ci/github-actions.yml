# Copy to .github/workflows/build.yml. The runner needs your toolchain, and syclcheck on PATH.
name: build
on: push

permissions:
  contents: read

jobs:
  build:
    runs-on: self-hosted
    permissions:
      contents: read
      # For code scanning. Without that service, remove these two and the step that uploads.
      actions: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - name: Configure
        run: syclcheck explain -- cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Check the toolchain
        run: |
          syclcheck -p build --format markdown >>"$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
          syclcheck -p build --format sarif >syclcheck.sarif || [ $? = 1 ]
          syclcheck -p build
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('syclcheck.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: syclcheck.sarif
      - name: Build
        run: syclcheck explain -- cmake --build build
