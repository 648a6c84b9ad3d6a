# See config.md in the manual. The service passes /etc/percept/secret as the secret.

# The host link is not encrypted: keep it on loopback or a private network.
host_listen: 127.0.0.1:7400
# 0.0.0.0:7401 lets players on other machines connect.
client_listen: 127.0.0.1:7401
http_listen: 127.0.0.1:7402
# levels: /usr/local/share/percept/levels
# record: /var/lib/percept
