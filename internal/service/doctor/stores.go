package doctor

import (
	"os"

	"provenance/agent"
	"provenance/internal/session/archive"
	"provenance/internal/setup"
)

const storeFix = "if transcripts are kept elsewhere, " +
	"name the place with 'git config --global --add provenance.store DIR'"

// checkStores reports on each agent that has sessions on this machine.
func (d doctor) checkStores(agents []agent.Agent) []setup.Finding {
	var findings []setup.Finding
	for _, known := range agents {
		stores := known.Stores()
		for _, store := range stores {
			findings = append(findings, checkStore(known, store))
		}
		if len(stores) > 0 {
			findings = append(findings, d.limitsOf(known)...)
		}
	}

	if len(findings) == 0 {
		return []setup.Finding{{
			Check: "store", Subject: "any agent", Status: setup.Warning,
			Detail: "no sessions on this machine yet", Fix: storeFix,
		}}
	}
	return findings
}

func checkStore(owner agent.Agent, store string) setup.Finding {
	file, err := os.Open(store)
	if err != nil {
		return setup.Finding{
			Check: "store", Subject: owner.Name(), Status: setup.Fault,
			Detail: err.Error(), Fix: "make it readable for this user",
		}
	}
	file.Close()
	return setup.Finding{Check: "store", Subject: owner.Name(), Status: setup.OK, Detail: store}
}

// limitsOf warns of an agent whose commits get no trailer, or that deletes its transcripts.
func (d doctor) limitsOf(known agent.Agent) []setup.Finding {
	var findings []setup.Finding
	if why := known.Unstamped(); why != "" {
		findings = append(findings, setup.Finding{
			Check: "trailer", Subject: known.Name(), Status: setup.Warning, Detail: why,
			Fix: "to trace them elsewhere, run 'provenance setup --share', and push from your own terminal",
		})
	}

	if known.Retention() == "" {
		return findings
	}
	retention := setup.Finding{
		Check: "retention", Subject: known.Name(), Status: setup.Warning, Detail: known.Retention(),
		Fix: "lengthen that time, or let 'provenance setup' keep copies in the archive",
	}
	if settings, _ := d.Settings(); archive.IsAutomatic(settings) { // the agents were listed with them
		retention.Status, retention.Fix = setup.OK, ""
		retention.Detail += " The archive keeps those behind your commits."
	}
	return append(findings, retention)
}
