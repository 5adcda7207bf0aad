# shellcheck shell=bash
# Get ParaView 6 from conda-forge, for scripts/check. It comes without scikit-learn, as most do.

PARAVIEW_6_VERSION=6.0.1
PARAVIEW_6=$TOOLS/paraview-$PARAVIEW_6_VERSION/bin

mamba_run() { micromamba "$@" --quiet --yes --override-channels --channel conda-forge; }

# Prints the address of the build for Python 3.13; nothing if this platform has none.
paraview_6_address() {
    mamba_run search --json "paraview=$PARAVIEW_6_VERSION" 2>/dev/null |
        grep -o "http[^\"]*/paraview-$PARAVIEW_6_VERSION-py313[^\"]*" | tail -n 1 || true
}

# Leaves $PARAVIEW_6/pvpython absent where there is no micromamba or no build.
get_paraview_6() {
    local address prefix=${PARAVIEW_6%/bin}
    if [[ -x $PARAVIEW_6/pvpython ]] || ! has micromamba; then
        return
    fi
    address=$(paraview_6_address)
    [[ -n $address ]] || return 0
    say "Installing ParaView $PARAVIEW_6_VERSION from conda-forge into .tools"
    rm -rf "$prefix"
    mamba_run create --prefix "$prefix" "paraview=$PARAVIEW_6_VERSION" python=3.13 &>/dev/null &&
        return
    # Where its CGNS library is not to be had, it does not solve by name, yet runs without it.
    mamba_run create --prefix "$prefix" python=3.13 vtk-base=9.5.2 numpy matplotlib-base libxml2 \
        libgl libegl libprotobuf=6.31.1 libcurl libzip libharu=2.4.5
    mamba_run install --prefix "$prefix" "$address"
}
