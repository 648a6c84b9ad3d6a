# The agent that trial.sh starts. It looks for no update, cloud, Consul or Vault.
bind_addr            = "127.0.0.1"
disable_update_check = true
log_level            = "WARN"

consul {
  auto_advertise   = false
  client_auto_join = false
  server_auto_join = false
}

client {
  network_interface = "lo"
  # Some virtual machines report no clock speed.
  cpu_total_compute = 2000

  options {
    "driver.allowlist"     = "raw_exec"
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
  }
}
