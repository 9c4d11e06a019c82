package redact

// uses are ways to call a program. Each is some words that stand among the arguments in this order.
// "a|b" is either, "a*" is any word that starts so, "*a*" is any that has it in either case, and no
// word at all is every use.
type uses []string

// programUses has the uses that some programs share. Spaces part their names.
type programUses struct {
	programs string
	uses     uses
}

// secretPrinters has the uses whose job is to print a secret or an environment.
var secretPrinters = []programUses{
	// Containers.
	{"kubectl oc k microk8s k3s minikube", uses{
		"get *secret* -o*|--output*|--template*", "get -o*|--output* *secret*", "get --raw *secret*",
		"extract *secret*", "config view --raw|--flatten", "create token", "describe secret|secrets",
		"create secret -o*|--output*", "view-secret", "whoami -t|--show-token", "set env --list",
	}},
	{"helm", uses{"get values|manifest|all", "secrets view|decrypt"}},
	{"docker podman nerdctl", uses{"compose config|convert"}},
	{"docker-compose", uses{"config"}},

	// Clouds.
	{"aws", uses{
		"secretsmanager get-secret-value|batch-get-secret-value|get-random-password", "ssm get-parameter*",
		"sts assume-role*|get-session-token|get-federation-token", "configure get|export-credentials",
		"get-login*|get-authorization-token|get-token|generate-db-auth-token|get-role-credentials|get-password-data",
		"iam create-access-key", "kms decrypt|generate-data-key", "lambda get-function|get-function-configuration",
		"ec2 create-key-pair", "apigateway get-api-key* --include-value*",
	}},
	{"gcloud", uses{
		"secrets versions access", "print-access-token|print-identity-token", "keys create", "get-key-string",
	}},
	{"az", uses{
		"keyvault secret show|download|set", "get-access-token", "keys list", "credential show|reset",
		"create-for-rbac", "show-connection-string|list-keys|list-publishing-*", "appsettings list",
	}},

	// Stores of passwords.
	{"vault bao", uses{"read|login|unwrap", "kv get", "token create|lookup", "print token", "operator init"}},
	{"op", uses{"read|inject|signin", "item|document get"}},
	{"bw rbw lpass", uses{"get|show|unlock|export|generate", "list items"}},
	{"pass gopass", uses{""}},
	{"keepassxc-cli", uses{"show|export"}},
	{"security", uses{"find-generic-password|find-internet-password|dump-keychain"}},
	{"secret-tool keyring", uses{"lookup|search|get"}},

	// Encryption and keys.
	{"gpg gpg2 age rage agenix sops", uses{"-d|--decrypt|decrypt|--export-secret-*"}},
	{"age-keygen pwgen mkpasswd", uses{""}},
	{"sops", uses{"exec-env|exec-file"}},
	{"systemd-creds", uses{"cat|decrypt"}},
	{"ansible-inventory", uses{"--list|--host|--vars"}},
	{"wg", uses{"genkey|genpsk|showconf"}},
	{"openssl", uses{"rand|genrsa|genpkey", "enc -d"}},
	{"ansible-vault", uses{"view|decrypt"}},

	// Frameworks, forges and registries.
	{"rails rake", uses{"credentials:show|credentials:fetch|secret", "runner *credentials*"}},
	{"php", uses{"artisan key:generate --show", "-i|--info"}},
	{"gh glab", uses{"auth token", "auth status -t|--show-token", "variable get|export"}},
	{"git", uses{"credential|credential-* fill|get", "config *token*|*password*|*secret*"}},
	{"npm pnpm yarn", uses{"token create", "config get //*|_auth*|npmAuth*"}},

	// Hosts and services.
	{"heroku", uses{"config|config:get|auth:token|pg:credentials*|redis:credentials|authorizations:create"}},
	{"fly flyctl", uses{"auth token", "tokens create"}},
	{"doppler infisical", uses{"secrets|export"}},
	{"aws-vault", uses{"export"}},
	{"credstash", uses{"get|getall"}},
	{"cf eb pm2", uses{"env|printenv"}},
	{"vercel", uses{"env pull"}},
	{"stripe rclone", uses{"config --list|show|dump"}},
	{"dotnet", uses{"user-secrets list"}},
	{"argocd", uses{"initial-password"}},
	{"chamber", uses{"read|export|env"}},
	{"railway", uses{"variables"}},
	{"netlify", uses{"env:get|env:list"}},
	{"supabase", uses{"status", "api-keys"}},
	{"firebase", uses{"functions:secrets:access|functions:config:get|login:ci"}},
	{"terraform tofu terragrunt", uses{"output -raw|-json", "show -json", "state pull", "console"}},
	{"pulumi", uses{"--show-secrets", "config get"}},

	// The environment.
	{"dotenv dotenvx", uses{"list|get|-p"}},
	{"direnv", uses{"export|dump"}},
	{"mise", uses{"env"}},
	{"systemctl tmux", uses{"show-environment|showenv", "show *environment*"}},
	{"jq", uses{"-n env|env.*|$ENV*"}},
	{"launchctl", uses{"getenv"}},
	{"ps", uses{"e|eww|axe|axeww|auxe|auxew|auxeww|auxwwe|-E"}},

	// PowerShell.
	{"get-childitem gci dir ls", uses{"env:*|Env:*"}},
	{"get-secret get-azkeyvaultsecret", uses{""}},
}

// secretStorers has the uses whose arguments, or input, are a secret.
var secretStorers = []programUses{
	{"kubectl oc", uses{"create secret", "patch secret", "set env"}},
	{"gh glab", uses{"secret set", "auth login"}},
	{"vault bao", uses{"kv put|patch", "write|login"}},
	{"aws", uses{
		"secretsmanager create-secret|put-secret-value|update-secret", "ssm put-parameter", "configure set",
	}},
	{"gcloud", uses{"secrets create|add"}},
	{"az", uses{"keyvault secret set"}},
	{"heroku", uses{"config:set"}},
	{"netlify", uses{"env:set"}},
	{"vercel", uses{"env add"}},
	{"eb", uses{"setenv"}},
	{"railway", uses{"variables --set|set"}},
	{"op", uses{"item create|edit"}},
	{"chpasswd", uses{""}},
	{"wrangler", uses{"secret put"}},
	{"docker podman", uses{"secret create", "login --password-stdin"}},
	{"pulumi", uses{"config set"}},
	{"npm pnpm yarn", uses{"set"}},
	{"dotnet", uses{"user-secrets set"}},
	{"pass gopass", uses{"insert"}},
	{"security", uses{"add-generic-password|add-internet-password"}},
	{"fly flyctl doppler infisical supabase", uses{"secrets set"}},
}
