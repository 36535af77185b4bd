name: macOS

on:
  push:
    branches: [main]
  workflow_dispatch:
  # A system update can break the undocumented fields with no change here.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # Nobody can answer a prompt here. Hosted runners let root write the table of permissions.
      - name: Give each service its permission
        run: |
          sudo sqlite3 '/Library/Application Support/com.apple.TCC/TCC.db' "
            INSERT OR REPLACE INTO access
              (service, client, client_type, auth_value, auth_reason, auth_version)
            VALUES
              ('kTCCServiceScreenCapture', 'dev.backseat.capture', 0, 2, 4, 1),
              ('kTCCServiceAccessibility', 'dev.backseat.input', 0, 2, 4, 1),
              ('kTCCServicePostEvent', 'dev.backseat.input', 0, 2, 4, 1)"
          approvals="$HOME/Library/Group Containers/group.com.apple.replayd/ScreenCaptureApprovals"
          defaults write "$approvals" dev.backseat.capture -dict \
            kScreenCapturePrivacyHintPolicy -int 2592000
          killall -HUP replayd || true
      - name: Build and test
        run: tests/macos/run
      - name: Show the table
        if: ${{ !cancelled() }}
        run: sed -n '/^| /p' build/macos-report.txt >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.os }}
          path: build/macos-report.txt
