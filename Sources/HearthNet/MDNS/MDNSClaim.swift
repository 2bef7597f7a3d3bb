import HearthBase

/// The names that a responder wants, and those that conflicts have left it with. It has no socket and no clock.
struct MDNSClaim {
    /// Stands for one service through all changes to it.
    typealias Key = Int

    struct Instance {
        var service: MDNSService
        /// 1 for the name that was asked for, 2 for "Name (2)", and so on.
        var number = 1

        var label: String { MDNSClaim.label(service.name, suffix: number == 1 ? "" : " (\(number))") }
        var name: DNSName { DNSName(label, local: service.type) }
    }

    private let wantedHost: String
    private var hostNumber = 1
    private(set) var instances: [Key: Instance] = [:]
    /// False in a part of a claim that leaves out the host's address record.
    private(set) var includesHost = true

    init(host: String, services: [MDNSService] = []) {
        wantedHost = host
        for (key, service) in services.enumerated() { set(service, for: key) }
    }

    var host: String { Self.label(wantedHost, suffix: hostNumber == 1 ? "" : "-\(hostNumber)") }

    /// The same names, for only some of the services.
    func part(_ keys: [Key], includingHost: Bool) -> MDNSClaim {
        var part = self
        part.instances = instances.filter { keys.contains($0.key) }
        part.includesHost = includingHost
        return part
    }

    func key(named name: DNSName) -> Key? { instances.first { $0.value.name == name }?.key }

    /// Adds or changes a service. A new one goes by the same name as others that asked for that name.
    mutating func set(_ service: MDNSService, for key: Key) {
        let old = instances.removeValue(forKey: key)
        let keptNumber = old?.service.name == service.name ? old?.number : nil
        let sharedNumber = instances.values.filter { $0.service.name == service.name }.map(\.number).min()
        instances[key] = Instance(service: service, number: keptNumber ?? sharedNumber ?? 1)
        while clashesWithOwn([key]) { instances[key]?.number += 1 }
    }

    mutating func remove(_ key: Key) { instances[key] = nil }

    /// Takes the next name in place of one that another host holds, and returns the services that were renamed.
    ///
    /// Services that share an instance name move together, since browsers match them across types by it.
    @discardableResult
    mutating func giveUp(_ name: DNSName) -> [Key] {
        // Hosts that start together would each count past all the others, a second or more for each step.
        if name == DNSName(host) { hostNumber = hostNumber < 3 ? hostNumber + 1 : .random(in: 10...9999) }
        guard let label = instances.values.first(where: { $0.name == name })?.label else { return [] }
        let keys = instances.filter { $0.value.label == label }.keys.sorted()
        repeat {
            for key in keys { instances[key]?.number += 1 }
        } while clashesWithOwn(keys)
        return keys
    }

    /// Whether one of these services has the name and type of a service that is not among them.
    private func clashesWithOwn(_ keys: [Key]) -> Bool {
        let names = keys.compactMap { instances[$0]?.name }
        return instances.contains { !keys.contains($0.key) && names.contains($0.value.name) }
    }

    private static func label(_ text: String, suffix: String) -> String {
        (cut(text.printable, toBytes: 63 - suffix.utf8.count).nonEmpty ?? "hearthcast") + suffix
    }

    /// Cuts between characters, so that what is sent is still UTF-8.
    static func cut(_ text: String, toBytes limit: Int) -> String {
        var start = text.prefix(limit)
        while start.utf8.count > limit { start.removeLast() }
        return String(start)
    }
}
