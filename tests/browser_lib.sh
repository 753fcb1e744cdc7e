# shellcheck shell=bash
# Drives headless Chromium. Call start_browser in a subshell, whose end stops it.

# browser METHOD PATH [JSON]: one call of the WebDriver protocol.
browser() {
    curl -sS --noproxy '*' -X "$1" -d "${3:-"{}"}" "$DRIVER$2" | jq -r '.value | if type == "object" and .error then error(.message) else . end' ||
        fail "the browser refused $*"
}

start_browser() {
    local options='"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"'
    ((EUID != 0)) || options+=', "--no-sandbox"'
    setsid chromedriver --port=0 >driver.log 2>&1 &
    # shellcheck disable=SC2064 # the id is wanted now
    trap "kill -- -$!" EXIT
    for _ in {1..100}; do grep -q 'successfully on port' driver.log || sleep 0.1; done
    DRIVER=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)/session
    DRIVER+=/$(browser POST "" "{\"capabilities\": {\"alwaysMatch\": {\"goog:loggingPrefs\": {\"browser\": \"ALL\"},
        \"goog:chromeOptions\": {\"args\": [$options]}}}}" | jq -r .sessionId)
}

visit() {
    browser POST /url "$(jq -n --arg url "file://$PWD/$1" '{$url}')" >/dev/null
}

click() {
    local element
    element=$(browser POST /element "$(jq -n --arg value "$1" '{using: "css selector", $value}')" | jq -r '.[]')
    browser POST "/element/$element/click" >/dev/null
}

# shown SELECTOR: the text of each such element that can be seen.
shown() {
    browser POST /execute/sync "$(jq -n --arg selector "$1" '{args: [$selector], script: "return [...document.querySelectorAll(arguments[0])]
        .filter(e => e.checkVisibility()).map(e => e.cells ? [...e.cells].map(c => c.textContent.trim()).join(\"|\") : e.textContent.trim())"}')" |
        jq -r '.[]'
}

# evaluate EXPRESSION: its value in the page.
evaluate() {
    browser POST /execute/sync "$(jq -n --arg script "return $1" '{args: [], $script}')"
}

# set_width PIXELS. A window cannot be as narrow as a phone.
set_width() {
    browser POST /goog/cdp/execute "{\"cmd\": \"Emulation.setDeviceMetricsOverride\",
        \"params\": {\"width\": $1, \"height\": 900, \"deviceScaleFactor\": 1, \"mobile\": false}}" >/dev/null
}
