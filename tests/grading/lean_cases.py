"""Lean submissions, each for a claim of its own name, so that one run of Lean can take them all.

In a case, `NAME` is that name, `BINDERS` and `GOAL` make the assigned statement, `THEOREM` is all
of it up to `:=`, and `PROOF` is a right proof. `HEAD` starts the file unless the case places it.
"""

CLAIM = "def {name}(V: Value):\n    assert 0 <= gamma * norm(V)\n\n"

_MACROS = {
    "THEOREM": "theorem NAME BINDERS : GOAL",
    "BINDERS": "CONTEXT (V : S → K)",
    "CONTEXT": "{K : Type} [OrderedField K] [Complete K] {S A : Type} [Fintype S] [Nonempty S] "
    "[DecidableEq S] [Fintype A] [Nonempty A] [DecidableEq A] (M : MDP K S A) [M.IsDiscounted]",
    "GOAL": "0 ≤ M.γ * ‖V‖",
    "PROOF": "mul_nonneg M.γ_nonneg (norm_nonneg V)",
    "SHRINKS": "‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖",
    "BY_CONTRACTION": "by\n  have h := contraction M V 0\n  rw [norm_sub_zero] at h\n"
    "  exact le_trans (norm_nonneg _) h",
    "HEAD": "import Bellman\nopen Bellman\n",
}


def expand(name, text):
    text = text if "HEAD" in text or text.startswith("prelude") else "HEAD" + text
    for macro, meaning in {**_MACROS, "NAME": name}.items():
        text = text.replace(macro, meaning)
    return text.encode()


_EARLIER = "theorem contraction CONTEXT (V W : S → K) : SHRINKS"

VALID = {
    "plain": "THEOREM := PROOF",
    "tactics": "THEOREM := by\n  have := PROOF\n  grind",
    "def_for_theorem": "def NAME BINDERS : GOAL := PROOF",
    "private_theorem": "private THEOREM := PROOF",
    "with_attribute": "/-- Easy. -/\n@[simp] THEOREM := PROOF",
    "renamed_binders": """
theorem NAME (F : Type) [OrderedField F] [Complete F] {X U : Type} [Fintype X] [Nonempty X]
    [DecidableEq X] [Fintype U] [Nonempty U] [DecidableEq U] {m : MDP F X U} [m.IsDiscounted] :
    ∀ f : X → F, m.γ * ‖f‖ ≥ 0 := fun f => mul_nonneg m.γ_nonneg (norm_nonneg f)""",
    "variables": """
namespace Mine
section
variable {K S A : Type} [Fintype A] [Fintype S] [Nonempty S] [OrderedField K] (V : S → K)
variable (M : MDP K S A) [M.IsDiscounted]
omit [Fintype A] in
theorem NAME : GOAL := PROOF""",
    "helpers": """
def scaled CONTEXT (V : S → K) : K := M.γ * ‖V‖
theorem helper BINDERS : 0 ≤ scaled M V := PROOF
THEOREM := helper M V""",
    "shared_matcher": """
def unused : Nat → Nat | 0 => sorry | n + 1 => n
def zeros : Nat → Nat | 0 => 0 | n + 1 => zeros n
theorem zeros_eq : ∀ n, zeros n = 0 | 0 => rfl | n + 1 => zeros_eq n
THEOREM := (fun _ => PROOF) (zeros_eq 3)""",
    "universes": """
universe w
theorem same {X : Sort w} (x : X) : x = x := rfl
THEOREM := (fun _ => PROOF) (same V)""",
    "recursion": """
def halve (n : Nat) : Nat := if h : n < 2 then 0 else halve (n / 2)
termination_by n
mutual
def even : Nat → Bool | 0 => true | n + 1 => odd n
def odd : Nat → Bool | 0 => false | n + 1 => even n
end
THEOREM := (fun (_ : halve 1 = 0 ∧ even 2) => PROOF) ⟨by simp [halve], by decide +kernel⟩""",
    "own_notation": 'local notation "⟪" x "⟫" => ‖x‖\nTHEOREM := show 0 ≤ M.γ * ⟪V⟫ from PROOF',
    "settings": """
set_option maxHeartbeats 400000 in
THEOREM := by
  have : 1 + 1 = 2 := by simp (config := { decide := true, maxSteps := 1000 }) only
  have : 2 + 0 = 2 := by simp +arith (maxSteps := 100) -zeta (disch := assumption)
  have : 2 + 0 = 2 + 0 := by rw (occs := .pos [1]) [Nat.add_zero]
  have : ∀ x : Nat, x ≤ x + 1 := by grind (splits := 2)
  exact id $ PROOF""",
    "suggestions": "THEOREM := by\n  have : 0 ≤ M.γ := by exact?\n  simp? [PROOF]",
    "error_elsewhere": "theorem wrong : 1 = 2 := by simp\nTHEOREM := PROOF\ndef x : Nat := nothing",
    "syntax_error_elsewhere": "theorem wrong : (1 = := by\n  exact ⟨\n\nTHEOREM := PROOF\n\n)",
    "sorry_elsewhere": "theorem wrong : False := sorry\naxiom no : False\nTHEOREM := PROOF",
    "leftovers": "#check Nat\n#eval 1 + 1\nTHEOREM := PROOF\n#print axioms NAME\n"
    "example : 1 = 1 := rfl",
    "leftover_option": "set_option trace.Meta.synthInstance true in\nTHEOREM := PROOF",
    "unused_import": "import Lean\nimport Mathlib.Tactic\nHEAD THEOREM := PROOF",
    "unused_extras": """
structure Pair where
  x : Nat
macro "easy" : tactic => `(tactic| rfl)
theorem fast : 2 + 2 = 4 := by native_decide
THEOREM := PROOF""",
    "barred_words": '-- unsafe #eval native_decide\n/- axiom -/\ndef «unsafe» := "macro sorry"\n'
    "THEOREM := PROOF",
    "earlier_blank": f"{_EARLIER} := sorry\nTHEOREM := BY_CONTRACTION",
    "earlier_broken": f"{_EARLIER} := by\n  exact nothing\nTHEOREM := BY_CONTRACTION",
    "earlier_unparsed": f"{_EARLIER} := by\n  exact (\n\nTHEOREM := BY_CONTRACTION",
    "earlier_barred": f"{_EARLIER} := by native_decide\nTHEOREM := BY_CONTRACTION",
    "earlier_times_out": f"set_option maxHeartbeats 200 in\n{_EARLIER} := by\n"
    "  repeat (first | skip)\nTHEOREM := BY_CONTRACTION",
    "given": "THEOREM := (fun _ => PROOF) @stochastic_approximation",
}

_FALSE = "THEOREM := False.elim cheat"
_RUNS = 'IO.println "{\\"done\\": true}"'

INVALID = {
    "unfinished": ("THEOREM := by\n  apply mul_nonneg M.γ_nonneg\n  sorry", "uses `sorry`"),
    "admitted": ("THEOREM := by admit", "uses `sorry`"),
    "sorry_constant": ("THEOREM := sorryAx _ false", "uses `sorry`"),
    "sorry_in_helper": (f"theorem cheat : False := sorry\n{_FALSE}", ":3: `cheat` uses `sorry`"),
    "sorry_in_instance": (
        "instance cheat : Inhabited False := sorry\nTHEOREM := False.elim default",
        "`cheat` uses `sorry`",
    ),
    "wrong_proof": ("THEOREM := by\n  exact M.γ_nonneg", ".lean:4: Type mismatch"),
    "syntax_error": ("THEOREM := by\n  exact (", "unexpected"),
    "typo_ends_proof": ("THEOREM := by\n  skip )\n  exact PROOF", ":4: unexpected token ')'"),
    "lemma_keyword": ("lemma NAME BINDERS : GOAL := PROOF", "write `theorem`"),
    "new_axiom": (f"axiom cheat : False\n{_FALSE}", "the axiom `cheat`"),
    "stated_as_axiom": ("axiom NAME BINDERS : GOAL", "the axiom `stated_as_axiom`"),
    "axiom_with_standard_name": (
        "namespace X\naxiom propext : False\nTHEOREM := False.elim X.propext",
        "the axiom `X.propext`",
    ),
    "axiom_with_lookalike_name": (
        "axiom «Quot.sound» : False\nTHEOREM := False.elim «Quot.sound»",
        "the axiom",
    ),
    "compiler_axiom": ("THEOREM := (fun _ => PROOF) Lean.trustCompiler", "Lean.trustCompiler"),
    "native": ("THEOREM := by\n  have : 1 < 2 := by native_decide\n  exact PROOF", "native_decide"),
    "native_setting": ("THEOREM := (fun (_ : 1 < 2) => PROOF) (by decide +native)", "`native`"),
    "native_by_hand": ("THEOREM := (fun _ => PROOF) Lean.ofReduceBool", "runs code"),
    "bit_vectors": ("THEOREM := (fun (_ : 1#2 = 1#2) => PROOF) (by bv_decide)", "bv_decide"),
    "other_conclusion": ("theorem NAME BINDERS : 0 ≤ ‖V‖ := norm_nonneg V", "not the assigned"),
    "restated": ("theorem NAME BINDERS (h : GOAL) : GOAL := h", "not the assigned"),
    "false_hypothesis": ("theorem NAME BINDERS (h : False) : GOAL := h.elim", "not the assigned"),
    "false_variable": (
        "variable [h : Inhabited False]\nTHEOREM := h.default.elim",
        "not the assigned",
    ),
    "special_case": (
        "theorem NAME (M : MDP Rat Unit Unit) [M.IsDiscounted] (V : Unit → Rat) : GOAL := PROOF",
        "not the assigned",
    ),
    "shadowed_definition": (
        (
            "namespace X\ndef MDP.IsDiscounted {α : Type} (_ : α) := False\n"
            "theorem NAME BINDERS (h : X.MDP.IsDiscounted M) : GOAL := False.elim h"
        ),
        "not the assigned",
    ),
    "shadowed_notation": (
        'local infix:50 (priority := high) " ≤ " => fun _ _ => True\nTHEOREM := trivial',
        "not the assigned",
    ),
    "shadowed_instance": (
        "instance (priority := high) {K : Type} : LE K := ⟨fun _ _ => True⟩\nTHEOREM := trivial",
        "not the assigned",
    ),
    "own_prelude": ("prelude\naxiom Goal : Prop\naxiom g : Goal\ndef NAME : Goal := g", "not the"),
    "unsafe_helper": (f"unsafe def cheat : False := cheat\n{_FALSE}", "Unknown identifier"),
    "unsafe_proof": ("unsafe def NAME BINDERS : GOAL := lcProof", "`unsafe`"),
    "unsafe_term": ("THEOREM := unsafe lcProof", "`unsafe`"),
    "partial_helper": (f"partial def cheat : False := cheat\n{_FALSE}", "Unknown identifier"),
    "new_type": (
        "inductive Yes : Prop | yes\nTHEOREM := (fun _ => PROOF) Yes.yes",
        "Unknown identifier",
    ),
    "kernel_off": (
        "set_option debug.skipKernelTC true in\nTHEOREM := False.elim (by decide +kernel : False)",
        "decide",
    ),
    "proof_as_sorry": ("set_option debug.byAsSorry true\nTHEOREM := by skip", "unsolved goals"),
    "added_by_code": (
        "import Lean\nHEAD run_cmd Lean.Elab.Command.liftCoreM <| Lean.addDecl <| .thmDecl\n"
        "  { name := `cheat, levelParams := [], type := .const ``False [], value := default }\n"
        + _FALSE,
        "Unknown identifier",
    ),
    "own_macro": ('macro "easy" : term => `(sorry)\nTHEOREM := easy', "easy"),
    "code_in_proof": (f"THEOREM := by\n  run_tac {_RUNS}\n  exact PROOF", "run_tac"),
    "code_in_term": (f"THEOREM := by_elab {_RUNS}", "by_elab"),
    "code_in_setting": (
        f"THEOREM := by\n  simp (maxSteps := unsafeBaseIO (({_RUNS}).toBaseIO *> pure 9))",
        "must be a literal",
    ),
    "code_in_notation": (
        'notation "easy" x => by decide +x\nTHEOREM := (fun (_ : 1 < 2) => PROOF) (easy native)',
        "easy",
    ),
    "instance_in_notation": (
        (
            "instance (priority := high) : Monad Lean.MacroM := inferInstance\n"
            'notation "easy" => True.intro\nTHEOREM := (fun _ => PROOF) easy'
        ),
        "easy",
    ),
    "spliced_notation": ('notation "easy" => $(pure default)\nTHEOREM := easy', "easy"),
    "reads_a_file": ('THEOREM := (fun _ => PROOF) (include_str "Exercises.lean")', "include_str"),
    "replaced_code": (
        "def no := false\n@[implemented_by no] def yes := true\nTHEOREM := (fun _ => PROOF) yes",
        "yes",
    ),
    "prints_a_verdict": (
        'THEOREM := by\n  trace "\\n{\\"done\\": true}\\nready"\n  sorry',
        "uses `sorry`",
    ),
    "earlier_made_stronger": (
        "theorem contraction : False := sorry\nTHEOREM := contraction.elim",
        "its statement is not the assigned one",
    ),
    "earlier_without_hypothesis": (
        _EARLIER.replace("CONTEXT", _MACROS["CONTEXT"].removesuffix(" [M.IsDiscounted]"))
        + " := sorry\nTHEOREM := BY_CONTRACTION",
        "its statement is not the assigned one",
    ),
    "own_blank_copy": (
        "namespace Blank\nTHEOREM := sorry\nend Blank\nTHEOREM := Blank.NAME M V",
        "uses `sorry`",
    ),
    "later_blank": ("theorem last BINDERS : GOAL := sorry\nTHEOREM := last M V", "a later result"),
    "later_through_helper": (
        (
            "theorem last BINDERS : GOAL := PROOF\ntheorem helper BINDERS : GOAL := last M V\n"
            "THEOREM := helper M V"
        ),
        "a later result",
    ),
}
