/// Claims and answers for a `.local` host name and its services. It is handed the time, and returns what to send.
///
/// Each name is probed for by itself, so that services can come, change and go while the others are answered for.
struct MDNSResponder {
    typealias Instant = ContinuousClock.Instant
    typealias Key = MDNSClaim.Key

    /// A message for every interface, each of which puts in its own address.
    enum Multicast {
        case probe(MDNSClaim)
        case announcement(MDNSClaim)
        case goodbye(MDNSClaim)

        func message(at address: IPv4Address) -> DNSMessage {
            switch self {
            case .probe(let claim): claim.probe(at: address)
            case .announcement(let claim): claim.announcement(at: address)
            case .goodbye(let claim): claim.announcement(at: address, isGoodbye: true)
            }
        }
    }

    private var claim: MDNSClaim
    /// Nil while there is no service, when the host name is not claimed.
    private var host: MDNSStartup?
    private var services: [Key: MDNSStartup] = [:]
    private var lastKey = 0
    /// Records from before a change, and until when they count as ours: what we sent comes back to us, maybe late.
    private var formerRecords: [DNSRecord: Instant] = [:]
    private var lastAnswer: (message: DNSMessage, time: Instant)?

    init(host: String) { claim = MDNSClaim(host: host) }

    // MARK: Services

    mutating func add(_ service: MDNSService, now: Instant) -> Key {
        lastKey += 1
        claim.set(service, for: lastKey)
        services[lastKey] = MDNSStartup(now: now)
        host = host ?? MDNSStartup(now: now)
        return lastKey
    }

    mutating func update(_ key: Key, to service: MDNSService, now: Instant) -> [Multicast] {
        guard let old = claim.instances[key], old.service != service else { return [] }
        let goodbye = goodbyes(for: [key])
        rememberRecords(now: now)
        claim.set(service, for: key)
        guard claim.instances[key]?.name == old.name else {
            services[key] = MDNSStartup(now: now)
            return goodbye
        }
        if holdsHostName { services[key]?.announce(now: now) }
        return []
    }

    mutating func remove(_ key: Key, now: Instant) -> [Multicast] {
        var messages = goodbyes(for: [key])
        rememberRecords(now: now)
        claim.remove(key)
        services[key] = nil
        if services.isEmpty {
            messages += hostGoodbye
            host = nil
        }
        return messages
    }

    // MARK: Time

    /// When `tick` next has something to do.
    var due: Instant? { ([host?.due] + services.values.map(\.due)).compactMap(\.self).min() }

    mutating func tick(now: Instant) -> [Multicast] {
        var messages: [Multicast] = []
        let hostStep = host?.advance(now: now)
        if hostStep == .probe { messages.append(.probe(hostPart)) }
        for key in services.keys.sorted() {
            if hostStep == .finishProbing { services[key]?.announce(now: now) }
            switch services[key]?.advance(now: now) {
            case .probe:
                messages.append(.probe(claim.part([key], includingHost: false)))
            case .finishProbing where holdsHostName:
                services[key]?.announce(now: now)
            case .announce where holdsHostName:
                host?.needsGoodbye = true
                messages.append(.announcement(claim.part([key], includingHost: true)))
            default:
                break
            }
        }
        return messages
    }

    /// Probes for every name again, as on a network that may be a new one.
    mutating func restart(now: Instant) {
        host?.probeAgain(now: now)
        for key in services.keys { services[key]?.probeAgain(now: now) }
    }

    /// Says goodbye for everything, and keeps the services for a `restart`.
    mutating func stop(now: Instant) -> [Multicast] {
        let messages = goodbyes(for: services.keys.sorted()) + hostGoodbye
        host = host.map { _ in MDNSStartup(now: now) }
        services = services.mapValues { _ in MDNSStartup(now: now) }
        return messages
    }

    // MARK: What others send

    /// The answer to a query that came in at `address`. A one-shot query is one from an ordinary resolver.
    mutating func answer(_ query: DNSMessage, at address: IPv4Address, isOneShot: Bool, now: Instant) -> DNSMessage? {
        guard holdsHostName else { return nil }
        let held = claim.part(services.filter { !$0.value.isProbing }.map(\.key), includingHost: true)
        guard var response = held.response(to: query, at: address) else { return nil }
        if isOneShot {
            // It expects its question back, and never hears of changes.
            response.id = query.id
            response.questions = query.questions
            response.additionals = []
            for index in response.answers.indices { response.answers[index].lifetime = 10 }
            return response
        }
        let isRepeat = lastAnswer.map { $0.message == response && now - $0.time < .milliseconds(200) } ?? false
        guard !isRepeat else { return nil }
        lastAnswer = (response, now)
        return response
    }

    /// Waits with each name that another host probes for too, if that host goes first. `addresses` are this machine's.
    mutating func hear(probe: DNSMessage, at address: IPv4Address, addresses: [IPv4Address], now: Instant) {
        guard !probe.authorities.isEmpty else { return }
        let ours = addresses.flatMap(claim.records(at:))
        if probe.authorities.allSatisfy({ ours.contains($0) || wasOurs($0, now: now) }) { return }
        if host?.isProbing == true, hostPart.defers(to: probe, at: address) { host?.noteLostTie(now: now) }
        for (key, startup) in services where startup.isProbing {
            guard claim.part([key], includingHost: false).defers(to: probe, at: address) else { continue }
            services[key]?.noteLostTie(now: now)
        }
    }

    /// Settles the conflicts in a response: a name that was held is probed for again, and one being probed for is
    /// given up (RFC 6762, section 9).
    mutating func hear(response: DNSMessage, addresses: [IPv4Address], now: Instant) -> [Multicast] {
        guard host != nil else { return [] }
        var theirs = (response.answers + response.additionals).filter { !wasOurs($0, now: now) }
        var messages: [Multicast] = []
        while let name = claim.conflict(in: DNSMessage(answers: theirs), addresses: addresses) {
            theirs.removeAll { $0.name == name }
            if let key = claim.key(named: name) {
                messages += settleConflict(over: name, of: key, now: now)
            } else {
                settleHostConflict(over: name, now: now)
            }
        }
        return messages
    }

    private mutating func settleHostConflict(over name: DNSName, now: Instant) {
        guard let startup = host, !startup.awaitsFirstProbe else { return }
        host?.noteConflict(now: now)
        guard startup.isProbing else { return }
        rememberRecords(now: now)
        claim.giveUp(name)
        host?.needsGoodbye = false
        // A rival's service may have looked just like ours, for as long as both named the same host.
        for key in services.keys { services[key]?.noteConflict(now: now) }
    }

    private mutating func settleConflict(over name: DNSName, of key: Key, now: Instant) -> [Multicast] {
        guard let startup = services[key], !startup.awaitsFirstProbe else { return [] }
        guard startup.isProbing else {
            services[key]?.noteConflict(now: now)
            return []
        }
        rememberRecords(now: now)
        let before = self
        let renamed = claim.giveUp(name)
        for key in renamed {
            services[key]?.noteConflict(now: now)
            services[key]?.needsGoodbye = false
        }
        // A goodbye for the contested name would take the rival's service out of caches.
        return before.goodbyes(for: renamed.filter { $0 != key })
    }

    // MARK: Records

    private var holdsHostName: Bool { host?.isProbing == false }
    private var hostPart: MDNSClaim { claim.part([], includingHost: true) }
    private var hostGoodbye: [Multicast] { host?.needsGoodbye == true ? [.goodbye(hostPart)] : [] }

    private func goodbyes(for keys: [Key]) -> [Multicast] {
        keys.filter { services[$0]?.needsGoodbye == true }.map { .goodbye(claim.part([$0], includingHost: false)) }
    }

    private mutating func rememberRecords(now: Instant) {
        formerRecords = formerRecords.filter { $0.value > now }
        for record in claim.serviceRecords { formerRecords[record] = now + .seconds(5) }
    }

    private func wasOurs(_ record: DNSRecord, now: Instant) -> Bool { (formerRecords[record] ?? now) > now }
}
