import HearthBase

/// A service to announce by DNS-SD (RFC 6763).
package struct MDNSService: Equatable, Sendable {
    /// The name that people see.
    package var name: String
    /// Such as `_http._tcp`.
    package let type: String
    package let port: UInt16
    package let text: [String: String]

    package init(name: String, type: String, port: UInt16, text: [String: String] = [:]) {
        (self.name, self.type, self.port, self.text) = (name, type, port, text)
    }
}

/// The names that a responder holds, and what it says about them. It has no socket and no clock.
struct MDNSClaim {
    private static let serviceTypes = DNSName(local: "_services._dns-sd._udp")

    private let wantedHost: String
    private let wantedServices: [MDNSService]
    /// How often the host name and the service names have had to give way.
    private var conflicts = (host: 0, service: 0)

    init(host: String, services: [MDNSService]) { (wantedHost, wantedServices) = (host, services) }

    var host: String { Self.label(wantedHost, suffix: conflicts.host == 0 ? "" : "-\(conflicts.host + 1)") }

    func records(at address: IPv4Address) -> [DNSRecord] {
        let hostName = DNSName(host)
        return [DNSRecord(name: hostName, content: .address(address))]
            + wantedServices.flatMap { service in
                let suffix = conflicts.service == 0 ? "" : " (\(conflicts.service + 1))"
                let (type, name) = (
                    DNSName(local: service.type), DNSName(Self.label(service.name, suffix: suffix), local: service.type)
                )
                return [
                    DNSRecord(name: type, content: .pointer(name)),
                    DNSRecord(name: name, content: .service(port: service.port, host: hostName)),
                    DNSRecord(name: name, content: .text(service.text.map { "\($0)=\($1)" }.sorted())),
                    DNSRecord(name: Self.serviceTypes, content: .pointer(type)),
                ]
            }
    }

    func probe(at address: IPv4Address) -> DNSMessage {
        let unique = uniqueRecords(at: address)
        let questions = unique.filter { $0.type != DNSRecord.Kind.text }.map {
            DNSMessage.Question(name: $0.name, type: DNSRecord.Kind.any)
        }
        // Some responders, Python's zeroconf among them, give their address only when asked for that type.
        let address = DNSMessage.Question(name: DNSName(host), type: DNSRecord.Kind.address)
        return DNSMessage(questions: questions + [address], authorities: unique)
    }

    func announcement(at address: IPv4Address, isGoodbye: Bool = false) -> DNSMessage {
        var records = records(at: address)
        if isGoodbye {
            records = records.filter { $0.name != Self.serviceTypes }.map {
                .init(name: $0.name, content: $0.content, lifetime: 0)
            }
        }
        return DNSMessage(isResponse: true, answers: records)
    }

    /// Nil if the query is for others, or its sender knows the answer already.
    func response(to query: DNSMessage, at address: IPv4Address) -> DNSMessage? {
        let all = records(at: address)
        // Saying that there is only an IPv4 address spares a browser the wait for an IPv6 one.
        let onlyIPv4 = DNSRecord(
            name: DNSName(host),
            content: .other(type: DNSRecord.Kind.onlyTheseTypes, bytes: DNSName(host).bytes + [0, 1, 0x40]))
        var answers = all.filter { record in
            query.questions.contains { $0.name == record.name && [record.type, DNSRecord.Kind.any].contains($0.type) }
                && !query.answers.contains {
                    $0.name == record.name && $0.content == record.content && $0.lifetime >= record.lifetime / 2
                }
        }
        if query.questions.contains(where: {
            $0.name == onlyIPv4.name && ![DNSRecord.Kind.address, DNSRecord.Kind.any].contains($0.type)
        }) {
            answers.append(onlyIPv4)
        }
        guard !answers.isEmpty else { return nil }
        let related = uniqueRecords(at: address).filter { record in
            record.type == DNSRecord.Kind.address || answers.contains { $0.content == .pointer(record.name) }
        }
        return DNSMessage(
            isResponse: true, answers: answers, additionals: (related + [onlyIPv4]).filter { !answers.contains($0) })
    }

    /// The name of ours that a response gives other contents, if any. `addresses` are this machine's.
    func conflict(in response: DNSMessage, addresses: [IPv4Address]) -> DNSName? {
        let ours = addresses.flatMap(uniqueRecords(at:))
        return (response.answers + response.additionals).first { theirs in
            let rivals = ours.filter { $0.name == theirs.name && $0.type == theirs.type }
            return theirs.lifetime > 0 && !rivals.isEmpty && !rivals.contains { $0.content == theirs.content }
        }?.name
    }

    /// Whether another host that probes for one of these names at the same moment goes first (RFC 6762, section 8.2).
    func defers(to probe: DNSMessage, at address: IPv4Address) -> Bool {
        func rank(_ records: [DNSRecord], named name: DNSName) -> [UInt8] {
            records.filter { $0.name == name }.sorted { $0.type < $1.type }.flatMap {
                [UInt8(clamping: $0.type)] + $0.data
            }
        }
        let ours = uniqueRecords(at: address)
        return ours.contains {
            rank(ours, named: $0.name).lexicographicallyPrecedes(rank(probe.authorities, named: $0.name))
        }
    }

    mutating func giveUp(_ name: DNSName) {
        if name == DNSName(host) { conflicts.host += 1 } else { conflicts.service += 1 }
    }

    private func uniqueRecords(at address: IPv4Address) -> [DNSRecord] {
        records(at: address).filter { $0.type != DNSRecord.Kind.pointer }
    }

    /// Cut at a character to fit a label's 63 bytes.
    private static func label(_ text: String, suffix: String) -> String {
        var start = text.printable.prefix(63)
        while start.utf8.count + suffix.utf8.count > 63 { start.removeLast() }
        return (start.nonEmpty ?? "hearthcast") + suffix
    }
}
