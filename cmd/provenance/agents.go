package main

import (
	"provenance/agent"
	"provenance/hook"
)

func hookAgents() []hook.Agent {
	var agents []hook.Agent
	for _, known := range agent.All() {
		agents = append(agents, known)
	}
	return agents
}

func agentNames() []string {
	var names []string
	for _, agent := range agent.All() {
		names = append(names, agent.Name())
	}
	return names
}
