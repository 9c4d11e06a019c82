package main

import (
	"context"

	"provenance/agent"
	"provenance/hook"
)

// agents returns every agent, with the stores that provenance.store adds.
func (a *app) agents(ctx context.Context) ([]agent.Agent, error) {
	settings, err := a.settings(ctx)
	if err != nil {
		return nil, err
	}
	return agent.All(settings.Paths("store")...), nil
}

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
