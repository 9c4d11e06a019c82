package hook

// state is what git is doing when it asks for a commit message.
type state struct {
	rebasing bool
	// folding: a rebase is at a squash or a fixup.
	folding bool
	// picking: CHERRY_PICK_HEAD exists, as in a cherry-pick and in most steps of a rebase.
	picking bool
	// conflicted: a rebase stopped at REBASE_HEAD, which is not committed yet.
	conflicted bool
	// merging: MERGE_HEAD exists.
	merging bool
	// bySequencer: git is committing by itself, as one step of a longer command.
	bySequencer bool
	amending    bool
	// rewording: the commit is a --fixup=reword:, which holds only a message.
	rewording bool
	// squashing: SQUASH_MSG exists, left by "merge --squash".
	squashing bool
	// prepared: MERGE_MSG exists, left by a merge, a revert or "cherry-pick -n".
	prepared bool
}

// origin is where the sessions that a commit carries over come from.
type origin int

const (
	fromNowhere       origin = iota
	fromFolded               // HEAD and the commits being folded into it
	fromPicked               // CHERRY_PICK_HEAD
	fromStopped              // REBASE_HEAD
	fromHead                 // the commit being amended
	fromSquashMessage        // SQUASH_MSG
	fromMergeMessage         // MERGE_MSG
)

// credit says whether the session that runs git is named too.
type credit int

const (
	never credit = iota
	always
	ifContentChanged
)

// decision says which sessions a commit names: those that it carries over, and its own.
type decision struct {
	carry origin
	stamp credit
}

// decide is the table of docs/internals/git.md. The first row that fits wins.
func decide(s state) decision {
	switch {
	case s.rebasing && s.folding:
		return decision{fromFolded, never}
	case s.picking:
		return decision{fromPicked, never}
	case s.rebasing && s.conflicted:
		return decision{fromStopped, never}
	case s.rebasing && s.merging && s.bySequencer:
		return decision{fromNowhere, never}
	case s.amending:
		return decision{fromHead, ifContentChanged}
	case s.rewording:
		return decision{fromNowhere, never}
	case s.squashing:
		return decision{fromSquashMessage, always}
	case s.prepared && !s.merging:
		return decision{fromMergeMessage, always}
	default:
		return decision{fromNowhere, always}
	}
}

// combines reports whether the new message stands for several commits.
func (o origin) combines() bool { return o == fromFolded || o == fromSquashMessage }
