# shellcheck shell=bash
# Set-up shared by scripts/demo and scripts/check, which source this from the project's root.

TOOLS=$PWD/.tools
VENV=$PWD/.venv
CURE=$PWD/wake_filters/cli/install/cure
SCREEN_PACKAGES=(xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0)
# Without OpenBLAS, Debian's NumPy falls back on the slow reference BLAS.
PARAVIEW_PACKAGES=(paraview python3-paraview python3-matplotlib python3-sklearn python3-yaml
    libopenblas0-pthread openmpi-bin)

say() { printf '== %s\n' "$*"; }

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

apt_install() {
    local package missing=() root=()
    has apt-get || die "This needs what Debian calls: $*. Install that, then run this again."
    for package in "$@"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        has sudo || die "As root, run: apt-get install ${missing[*]}"
        root=(sudo)
    fi
    say "Installing through apt: ${missing[*]}"
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Sets PARAVIEW to the folder of ParaView's programs.
find_or_get_paraview() {
    if ! has pvpython; then
        say "There is no pvpython on PATH, so Debian's ParaView will be used"
        apt_install "${PARAVIEW_PACKAGES[@]}"
    fi
    PARAVIEW=$(dirname "$(realpath "$(command -v pvpython)")")
    say "Using $("$PARAVIEW/pvpython" --version) in $PARAVIEW"
}

make_venv() {
    cmp -s pyproject.toml "$VENV/pyproject.toml" && return
    local python=python3
    if ! python3 -c 'import ensurepip' 2>/dev/null; then
        apt_install python3-venv ca-certificates
        python=/usr/bin/python3
    fi
    say "Installing the project and its tools into .venv"
    [[ -x $VENV/bin/pip ]] || "$python" -m venv "$VENV"
    "$VENV/bin/pip" install --quiet --editable '.[dev]'
    cp pyproject.toml "$VENV/pyproject.toml"
}

# packages_of FOLDER: where the packages that the ParaView in FOLDER lacks are kept.
packages_of() { echo "$TOOLS/packages-$(cksum <<<"$1" | cut -d' ' -f1)"; }

# provide FOLDER [pytest]: let the ParaView in FOLDER import what the plugin needs, and pytest.
provide() {
    local folder=$1 target extra=()
    target=$(packages_of "$folder")
    PYTHONPATH=$target${PYTHONPATH:+:$PYTHONPATH} "$folder/pvpython" --disable-registry \
        -c "import sklearn.cluster, yaml${2:+, $2}; print('complete')" 2>/dev/null |
        grep -x complete >/dev/null && return
    # pip judges markers by its own Python, so what pytest needs on an older one must be named.
    [[ -z ${2:-} ]] || extra=(pytest exceptiongroup tomli)
    make_venv
    say "Fetching what the ParaView in $folder lacks into .tools"
    rm -rf "$target"
    "$VENV/bin/python" scripts/fetch_packages.py "$folder" "$target" "${extra[@]}"
}

# in_paraview PROGRAM SCRIPT ARGUMENT...: succeed only if the script ran to its end.
in_paraview() {
    local program=$1 proof status=0
    shift
    proof=$(mktemp)
    PYTHONPATH=$CURE:$(packages_of "$(dirname "$program")")${PYTHONPATH:+:$PYTHONPATH} \
        WAKE_CLUSTERS_AUTOLOAD=0 \
        on_screen "$program" --disable-registry scripts/run_to_end.py "$proof" "$@" &&
        [[ -s $proof ]] || status=1
    rm "$proof"
    return $status
}

on_screen() {
    if [[ -n ${DISPLAY:-} ]]; then
        "$@"
    else
        xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' "$@"
    fi
}
