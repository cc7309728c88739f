# shellcheck shell=bash
# What the scripts in .ci/checks share.

as_root() {
    if [[ $(id -u) == 0 ]]; then "$@"; else sudo --preserve-env env "PATH=$PATH" "$@"; fi
}

# Installs those of these Debian packages that are missing.
need() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

# Installs packages from conda-forge into target/tools/NAME, unless that is there. Arguments: NAME, packages.
need_from_conda() {
    local prefix=$PWD/target/tools/$1
    shift
    [[ -d $prefix/bin ]] && return
    command -v micromamba >/dev/null || {
        echo "micromamba is needed to install $*" >&2
        return 1
    }
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
}

# Installs the checks' Python packages into target/tools/python, unless they are there.
need_python_tools() {
    local prefix=$PWD/target/tools/python
    [[ -x $prefix/bin/pytest && -x $prefix/bin/junitparser ]] && return
    need python3 python3-venv
    /usr/bin/python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet 'mypy~=1.15' 'ruff~=0.11' 'junitparser~=5.0' pytest
}

# Prints the path of the program that holds an integration test.
test_program() {
    cargo test --locked --workspace --test "$1" --no-run 2>&1 | sed -n 's/^ *Executable .*(\(.*\))$/\1/p'
}
