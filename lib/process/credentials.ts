import { join } from "node:path";
import { homeFolder } from "../system/user_folders.ts";

/** Where programs keep credentials, below the home folder. */
const STORES = [
  ".ssh .gnupg .netrc .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli",
  ".aws .azure .config/gcloud .oci .kube .docker .config/containers/auth.json .s3cfg .boto",
  ".terraform.d/credentials.tfrc.json .vault-token .config/rclone .config/op .config/sops",
  ".npmrc .yarnrc.yml .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials",
  ".hex/hex.config .m2/settings-security.xml .gradle/gradle.properties .pgpass .my.cnf",
  ".password-store .local/share/keyrings Library/Keychains .cache/huggingface/token",
  ".claude/.credentials.json .claude.json .codex/auth.json .config/github-copilot",
  ".mozilla .config/google-chrome .config/chromium .bash_history .zsh_history",
].flatMap((line) => line.split(" "));

const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|AUTHORIZATION|(TOKEN|APIKEY|(^|_)(KEY|AUTH|PASS|PAT|COOKIE|DSN))S?(_|$)|_PWD$/i;
const SECRET_VALUE = /:\/\/[^\s/@:]*:[^\s/@]+@|-----BEGIN [A-Z ]*PRIVATE KEY/;

/** The stores of credentials that this user has, with links resolved. */
export function credentialStores(): string[] {
  return [
    ...new Set(STORES.flatMap((store) => {
      try {
        return [Deno.realPathSync(join(homeFolder(), store))];
      } catch {
        return []; // Absent, or out of the user's own reach.
      }
    })),
  ];
}

/** The variables that look like secrets, by name or by value, apart from those `allowed`. */
export function secretVariables(env: Record<string, string>, allowed: string[] = []): string[] {
  return Object.keys(env)
    .filter((name) => SECRET_NAME.test(name) || SECRET_VALUE.test(env[name]))
    .filter((name) => !name.startsWith("OUROBOROS_") && !allowed.includes(name))
    .sort();
}
