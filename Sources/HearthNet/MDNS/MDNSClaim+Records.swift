/// What a responder says about its names, and what it makes of what others say about them.
extension MDNSClaim {
    private static let serviceTypes = DNSName(local: "_services._dns-sd._udp")

    func records(at address: IPv4Address) -> [DNSRecord] {
        (includesHost ? [hostRecord(at: address)] : []) + serviceRecords
    }

    /// The records that are the same on every interface.
    var serviceRecords: [DNSRecord] {
        instances.sorted { $0.key < $1.key }.flatMap { _, instance in
            let type = DNSName(local: instance.service.type)
            let name = instance.name
            let text = instance.service.text.map { Self.cut("\($0)=\($1)", toBytes: 255) }.sorted()
            return [
                DNSRecord(name: type, content: .pointer(name)),
                DNSRecord(name: name, content: .service(port: instance.service.port, host: DNSName(host))),
                DNSRecord(name: name, content: .text(text)),
                DNSRecord(name: Self.serviceTypes, content: .pointer(type)),
            ]
        }
    }

    func probe(at address: IPv4Address) -> DNSMessage {
        let unique = uniqueRecords(at: address)
        var questions = unique.filter { $0.type != DNSRecord.Kind.text }.map {
            DNSMessage.Question(name: $0.name, type: DNSRecord.Kind.any)
        }
        // Some responders, Python's zeroconf among them, give their address only when asked for that type.
        if includesHost { questions.append(DNSMessage.Question(name: DNSName(host), type: DNSRecord.Kind.address)) }
        // Without the address, two hosts that want the same names send the same bytes, and zeroconf answers only one.
        let additionals = includesHost ? [] : [hostRecord(at: address)]
        return DNSMessage(questions: questions, authorities: unique, additionals: additionals)
    }

    func announcement(at address: IPv4Address, isGoodbye: Bool = false) -> DNSMessage {
        var records = records(at: address)
        if isGoodbye {
            records = records.filter { $0.name != Self.serviceTypes }.map {
                DNSRecord(name: $0.name, content: $0.content, lifetime: 0)
            }
        }
        return DNSMessage(isResponse: true, answers: records)
    }

    /// Nil if the query is for others, or its sender knows the answer already.
    func response(to query: DNSMessage, at address: IPv4Address) -> DNSMessage? {
        var answers: [DNSRecord] = []
        for record in records(at: address) where query.asks(for: record) && !query.knows(record) {
            // Services of one type share the record that lists the type.
            if !answers.contains(record) { answers.append(record) }
        }
        // Saying that there is only an IPv4 address spares a browser the wait for an IPv6 one.
        let onlyIPv4 = DNSRecord(
            name: DNSName(host),
            content: .other(type: DNSRecord.Kind.onlyTheseTypes, bytes: DNSName(host).bytes + [0, 1, 0x40]))
        let asksForOtherType = query.questions.contains {
            $0.name == onlyIPv4.name && ![DNSRecord.Kind.address, DNSRecord.Kind.any].contains($0.type)
        }
        if asksForOtherType { answers.append(onlyIPv4) }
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
            let differs = !rivals.isEmpty && !rivals.contains { $0.content == theirs.content }
            return theirs.lifetime > 0 && differs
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

    private func hostRecord(at address: IPv4Address) -> DNSRecord {
        DNSRecord(name: DNSName(host), content: .address(address))
    }

    private func uniqueRecords(at address: IPv4Address) -> [DNSRecord] {
        records(at: address).filter { $0.type != DNSRecord.Kind.pointer }
    }
}

extension DNSMessage {
    fileprivate func asks(for record: DNSRecord) -> Bool {
        questions.contains { $0.name == record.name && [record.type, DNSRecord.Kind.any].contains($0.type) }
    }

    /// Whether a query lists the record as known for long enough yet (RFC 6762, section 7.1).
    fileprivate func knows(_ record: DNSRecord) -> Bool {
        answers.contains { known in
            let isSame = known.name == record.name && known.content == record.content
            return isSame && known.lifetime >= record.lifetime / 2
        }
    }
}
