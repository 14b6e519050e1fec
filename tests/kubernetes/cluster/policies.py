"""What NetworkPolicies mean, as rules of nftables. It knows the API's semantics, and nothing of Tenure."""

import ipaddress
from dataclasses import dataclass

# A refusal is answered, so that no test waits for a timeout.
FRAME = """
table ip policies
delete table ip policies
table ip policies {{
  chain refuse {{
    meta l4proto tcp reject with tcp reset
    reject
  }}
  chain Egress {{
    {Egress}
  }}
  chain Ingress {{
    {Ingress}
  }}
  chain forward {{
    type filter hook forward priority filter
    ct state established,related accept
    jump Egress
    jump Ingress
  }}
}}
"""
# For each direction: the selected pod's end of a packet, the peer's end, and the key of the peers.
ENDS = {"Ingress": ("daddr", "saddr", "from"), "Egress": ("saddr", "daddr", "to")}


@dataclass
class Pod:
    address: str
    namespace: str
    labels: dict
    namespace_labels: dict
    ports: list


def ruleset(policies, pods):
    """Traffic between a pod and its own node is not forwarded, and so always passes, as the API says."""
    chains = {way: [line for pod in pods for line in _chain(way, pod, policies, pods)] for way in ENDS}
    return FRAME.format(**{way: "\n    ".join(lines) for way, lines in chains.items()})


def selects(selector, labels):
    def holds(key, operator, values=()):
        found = labels.get(key) in values if operator in ("In", "NotIn") else key in labels
        return found == (operator in ("In", "Exists"))

    expressions = selector.get("matchExpressions", [])
    return selector.get("matchLabels", {}).items() <= labels.items() and all(holds(**e) for e in expressions)


def _chain(way, pod, policies, pods):
    own_end, peer_end, peers_key = ENDS[way]
    specs = [policy["spec"] for policy in policies if policy["metadata"]["namespace"] == pod.namespace]
    specs = [s for s in specs if way in s["policyTypes"] and selects(s.get("podSelector", {}), pod.labels)]
    for rule in (rule for spec in specs for rule in spec.get(way.lower(), [])):
        for peer in rule.get(peers_key) or [{"ipBlock": {"cidr": "0.0.0.0/0"}}]:
            for match, members in _peers(peer, peer_end, pod.namespace, pods):
                for ports in _ports(rule.get("ports"), [pod] if way == "Ingress" else members):
                    yield f"ip {own_end} {pod.address} {match} {ports} return"
    if specs:
        yield f"ip {own_end} {pod.address} goto refuse"


def _peers(peer, end, namespace, pods):
    """Matches of addresses, each with the pods that it covers."""
    if block := peer.get("ipBlock"):
        whole = ipaddress.ip_network(block["cidr"], strict=False)
        if whole.version == 4:
            holes = "".join(f" ip {end} != {hole}" for hole in block.get("except", []))
            yield f"ip {end} {whole}{holes}", [p for p in pods if ipaddress.ip_address(p.address) in whole]
        return
    for pod in pods:
        wanted = peer.get("namespaceSelector")
        is_near = pod.namespace == namespace if wanted is None else selects(wanted, pod.namespace_labels)
        if is_near and selects(peer.get("podSelector", {}), pod.labels):
            yield f"ip {end} {pod.address}", [pod]


def _ports(ports, receivers):
    if not ports:
        yield ""
    for entry in ports or []:
        protocol, port = entry["protocol"].lower(), entry.get("port")
        if port is None:
            yield f"meta l4proto {protocol}"
        elif isinstance(port, int):
            last = entry.get("endPort", port)
            yield f"{protocol} dport {port if last == port else f'{port}-{last}'}"
        else:  # a name, to which each pod gives its own number
            for pod in receivers:
                for named in pod.ports:
                    if (named.get("name"), named["protocol"]) == (port, entry["protocol"]):
                        yield f"ip daddr {pod.address} {protocol} dport {named['containerPort']}"
