# One match an allocation: a game server and its own daemon. Put in your own game task, and store
# the secret first; see docs/deployment.md.

variable "matches" {
  type    = number
  default = 3
}

variable "perceptd" {
  type    = string
  default = "/usr/bin/perceptd"
}

variable "game" {
  description = "The example game, built from client_lib/examples/game.c."
  type        = string
  default     = "/opt/percept/game"
}

variable "assets" {
  description = "The folder with keep.plevel and keep.scene."
  type        = string
  default     = "/opt/percept"
}

locals {
  host_address = "unix:$${NOMAD_ALLOC_DIR}/host"
  secret       = "{{ with nomadVar \"nomad/jobs/percept-match\" }}{{ .secret }}{{ end }}\n"
}

job "percept-match" {
  group "match" {
    count = var.matches

    network {
      port "client" {}
      port "http" {}
    }

    service {
      provider = "nomad"
      name     = "perceptd"
      port     = "http"

      check {
        type     = "http"
        path     = "/healthz"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "perceptd" {
      driver = "raw_exec"

      lifecycle {
        hook    = "prestart"
        sidecar = true
      }

      # Guards are blind until it is back; Nomad's default would wait 15 s.
      restart {
        attempts = 10
        interval = "5m"
        delay    = "1s"
        mode     = "fail"
      }

      config {
        command = var.perceptd
        args = [
          "--levels", var.assets,
          "--log-format", "json",
          "--host-listen", local.host_address,
          "--client-listen", "${NOMAD_ADDR_client}",
          "--http-listen", "${NOMAD_ADDR_http}",
          "--secret-file", "${NOMAD_SECRETS_DIR}/secret",
        ]
      }

      template {
        data        = local.secret
        destination = "secrets/secret"
        perms       = "0600"
      }

      resources {
        cpu    = 200
        memory = 256
      }
    }

    task "game" {
      driver = "raw_exec"
      leader = true

      env {
        PERCEPT_SECRET_FILE = "${NOMAD_SECRETS_DIR}/secret"
      }

      config {
        command = var.game
        args = [
          local.host_address, "match-${NOMAD_ALLOC_INDEX}", "keep", "${var.assets}/keep.scene",
          "${NOMAD_SECRETS_DIR}/token", "0",
        ]
      }

      template {
        data        = local.secret
        destination = "secrets/secret"
        perms       = "0600"
      }

      resources {
        cpu    = 100
        memory = 128
      }
    }
  }
}
