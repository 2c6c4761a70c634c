# Holds each #include against the table of layers in docs/architecture.md, which is the first file.
# A file may include what stands in its own row, or in a lower row that has the same top-level folder
# or is open to that.

function top(path) {
    return substr(path, 1, index(path, "/"))
}

# The row of the longest name that the path starts with; 0 if there is none.
function row_of(path,    name, best) {
    best = ""
    for (name in rows) {
        if (index(path, name) == 1 && length(name) > length(best)) {
            best = name
        }
    }
    return best == "" ? 0 : rows[best]
}

function folder(path) {
    return top(path) top(substr(path, length(top(path)) + 1))
}

function complain(text) {
    printf "%s:%d: %s\n", FILENAME, FNR, text
    status = 1
}

FNR == NR {
    if (/^#/) {
        in_table = $0 == "## Layers"
    }
    if (in_table && /^\| `/) {
        split($0, cells, "|")
        open_to[++row_count] = cells[4]
        count = split(cells[2], names, "`")
        for (i = 2; i < count; i += 2) {
            rows[names[i]] = row_count
        }
    }
    next
}

FNR == 1 {
    own = row_of(FILENAME)
    if (!(folder(FILENAME) in rows) && !(top(FILENAME) in rows && top(FILENAME) != "harness/")) {
        complain("its folder is not among the layers of docs/architecture.md")
    }
}

/^#include "[a-z]+\// {
    split($0, parts, "\"")
    used = row_of(parts[2])
    if (used < own) {
        complain(parts[2] " lies in a higher layer")
    } else if (used == own && folder(parts[2]) != folder(FILENAME)) {
        complain(parts[2] " lies in another folder of the same layer")
    } else if (top(parts[2]) != top(FILENAME) && open_to[used] !~ "all|" top(FILENAME)) {
        complain(parts[2] " is not open to " top(FILENAME))
    }
}

END {
    exit status
}
