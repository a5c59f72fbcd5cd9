import Bellman.Certificate.Checker

/-!
# The certificate checker as a program

`certify FILE…` prints `accepted` or `rejected` for each file. `Certificate.check_sound` says what
`accepted` means.
-/

def main (paths : List String) : IO Unit := do
  for path in paths do
    let bytes ← IO.FS.readBinFile path
    IO.println (if Bellman.Certificate.check bytes then "accepted" else "rejected")
