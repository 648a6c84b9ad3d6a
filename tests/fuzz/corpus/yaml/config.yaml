host_listen: "127.0.0.1:0"
log_format: json
limits: {worlds: 4, login_s: 2}
