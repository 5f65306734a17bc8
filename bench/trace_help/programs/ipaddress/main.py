"""Tests addresses, some of them malformed, against a network."""
import sys

from copied import ipaddress

network = ipaddress.ip_network("10.0.0.0/10")
state, inside = 7, 0
for _ in range(int(sys.argv[1])):
    state = state * 75 % 65537
    try:
        inside += ipaddress.ip_address(f"10.{state % 128}.{state % 7}.{state % 280}") in network
    except ValueError:
        inside -= 1
print("inside", inside)
