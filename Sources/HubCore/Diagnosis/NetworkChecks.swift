import HearthBase
import HearthNet
import Synchronization

/// What stands between the hub and the devices.
struct NetworkChecks {
    let core: Core
    private var network: Network { core.network }

    func interfaces() -> [Finding] {
        let used = network.lan
        let each = NetworkInterface.all().filter { !$0.isLoopback }.map { interface in
            let name = "\(interface.name) (\(interface.address))"
            if used.contains(interface) { return Finding("interfaces", .ok, "\(name) is used.") }
            let reason =
                if !core.options.interfaces.isEmpty {
                    "--interface names another"
                } else if interface.address.isPrivate { "it looks like a container bridge or a VPN" } else {
                    "its address is not a private one"
                }
            return Finding(
                "interfaces", .note, "\(name) is not used: \(reason).",
                advice: "If your devices are on it, pass --interface \(interface.name).")
        }
        let none = Finding(
            "interfaces", .problem, "No interface leads to a home network.",
            advice: "Connect to your Wi-Fi or Ethernet.")
        return each + (used.isEmpty ? [none] : [])
    }

    /// Searches afresh, and scans if nothing answers, to tell lost multicast from an empty network.
    func multicast() async -> Finding {
        let (sightings, heard) = AsyncStream<IPv4Address>.makeStream()
        let browser = SSDPBrowser(network: network, targets: core.devices.discovery.searchTargets)
        await attempt("Searching") {
            try await race(
                { try await browser.run { heard.yield($0.address) } }, { await core.devices.discovery.survey() })
        }
        heard.finish()
        let byMDNS = Set(core.devices.discovery.state.withLock { $0.announcers.values.joined() })
        let others = await sightings.reduce(into: byMDNS) { $0.insert($1) }.count { !network.owns($0) }
        if others == 0, neighbours.isEmpty { await core.devices.discovery.survey(scanning: true) }
        if others > 0 {
            return Finding(
                "multicast", .ok, "\(others) other \(others == 1 ? "machine answers" : "machines answer") searches.")
        }
        let firewall =
            "Let this machine's firewall accept UDP from the home network, and switch off client isolation on the Wi-Fi."
        guard let reached = neighbours.first else {
            return Finding(
                "multicast", .problem, "Nothing answers searches, and a scan found no device.",
                advice: "Check that the devices are on and on this network, not a guest one. " + firewall)
        }
        return Finding(
            "multicast", .problem,
            "\(reached.name) answers directly but nothing answers searches, so multicast is being lost.",
            advice: firewall + " Meanwhile `hearthcast devices add ADDRESS` works.")
    }

    func devices() async -> [Finding] {
        let away = core.devices.all.filter { !$0.isOnline && IPv4Address($0.summary.address).map(network.owns) != true }
            .map {
                Finding(
                    "devices", .note, "\($0.name) does not answer at \($0.summary.address).",
                    advice: "If it is gone for good, use `hearthcast devices forget`.")
            }
        let findings = await withTaskGroup { group in
            for device in neighbours.prefix(32) {
                for driver in core.devices.discovery.drivers
                where device.facets.contains(where: { $0.record.driver == driver.name }) {
                    group.addTask { await driver.diagnose(device) }
                }
            }
            return await group.reduce(into: [Finding]()) { $0 += $1 }
        }
        return findings.sorted { ($0.topic, $0.message) < ($1.topic, $1.message) } + away
    }

    private var neighbours: [Device] { core.devices.neighbours(in: network) }
}

extension Core {
    /// Looks for the reasons why nothing is found or heard.
    package func diagnose() async -> [Finding] {
        let network = NetworkChecks(core: self)
        return await network.interfaces() + [network.multicast()] + network.devices() + supervisor.findings
    }
}
