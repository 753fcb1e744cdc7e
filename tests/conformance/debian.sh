# shellcheck shell=bash

# fetch_source WORK PACKAGE: unpacks it here as source/, and writes its version.
# The list of source packages is derived from the machine's own, and kept apart from it.
fetch_source() {
    local apt=$1/apt codename archive
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/nonexistent
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)")
    if [[ ! -e $apt/ready ]]; then
        codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
        # shellcheck disable=SC2016 # apt's own placeholder
        archive=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $codename" "Label: Debian" | sed -n 1p)
        [[ $archive ]] || fail "apt knows no Debian archive; run apt-get update"
        mkdir -p "$apt/lists/partial" "$apt/cache"
        echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $codename main" >"$apt/sources.list"
        apt-get "${options[@]}" update
        touch "$apt/ready"
    fi
    rm -rf download unpacked
    mkdir download
    (cd download && apt-get "${options[@]}" source --download-only "$2")
    dpkg-source -q --no-check --no-copy -x download/*.dsc unpacked
    sed -n 's/^Version: \([0-9]*:\)\{0,1\}\([0-9.]*[0-9]\).*/\2/p' download/*.dsc | sed -n 1p >version
    mv unpacked source
}
