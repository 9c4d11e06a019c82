package main

import (
	"os/exec"
	"path/filepath"

	"provenance/agent"
	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/internal/setup"
	"provenance/sessionstore"
)

func hookAgents() []hook.Agent {
	var agents []hook.Agent
	for _, known := range agent.All() {
		agents = append(agents, known)
	}
	return agents
}

// fullInstallation covers all that setup may install for the agents.
func fullInstallation() setup.Installation {
	return setup.Installation{Agents: hookAgents(), SkillHomes: skillHomes()}
}

func skillHomes() []setup.SkillHome {
	var homes []setup.SkillHome
	for _, known := range agent.All() {
		if dir := known.Skills(); dir != "" {
			homes = append(homes, setup.SkillHome{Agent: known.Name(), Dir: dir, HasAgent: isOnMachine(known)})
		}
	}
	return homes
}

func isOnMachine(known agent.Agent) bool {
	// The directory of an agent that needs an extension says nothing, since install makes it.
	hasOwnDirectory := len(known.Extensions()) == 0 && files.Exists(filepath.Dir(known.Skills()))

	_, notOnPath := exec.LookPath(known.ResumeCommand(sessionstore.Session{})[0])
	return hasOwnDirectory || len(known.Stores()) > 0 || notOnPath == nil
}
