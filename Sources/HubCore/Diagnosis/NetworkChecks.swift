import HearthNet
import RokuKit

/// What stands between the hub and the devices.
struct NetworkChecks {
    let hub: Hub
    private var network: Network { hub.core.network }

    func interfaces() -> [Finding] {
        let used = network.lan
        let each = NetworkInterface.all().filter { !$0.isLoopback }.map { interface in
            let name = "\(interface.name) (\(interface.address))"
            if used.contains(interface) { return Finding("interfaces", .ok, "\(name) is used.") }
            let reason =
                if !hub.core.options.interfaces.isEmpty {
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
        let browser = SSDPBrowser(network: network, targets: ["ssdp:all", RokuClient.searchTarget])
        try? await race({ try await browser.run { heard.yield($0.address) } }, { await hub.devices.discovery.survey() })
        heard.finish()
        let others = await sightings.reduce(into: Set<IPv4Address>()) { $0.insert($1) }.count { !network.owns($0) }
        if others == 0, neighbours.isEmpty { await hub.devices.discovery.survey(scanning: true) }
        if others > 0 {
            return Finding(
                "multicast", .ok, "\(others) other \(others == 1 ? "machine answers" : "machines answer") searches.")
        }
        let firewall =
            "Let this machine's firewall accept UDP from the home network, and switch off client isolation on the Wi-Fi."
        guard let reached = neighbours.first else {
            return Finding(
                "multicast", .problem, "Nothing answers searches, and a scan found no Roku.",
                advice: "Check that the devices are on and on this network, not a guest one. " + firewall)
        }
        return Finding(
            "multicast", .problem,
            "\(reached.name) answers directly but nothing answers searches, so multicast is being lost.",
            advice: firewall + " Meanwhile `hearthcast devices add ADDRESS` works.")
    }

    func devices() async -> [Finding] {
        let away = hub.devices.all.filter { !$0.isOnline && IPv4Address($0.summary.address).map(network.owns) != true }
            .map {
                Finding(
                    "devices", .note, "\($0.name) does not answer at \($0.summary.address).",
                    advice: "If it is gone for good, use `hearthcast devices forget`.")
            }
        let findings = await withTaskGroup { group in
            for device in neighbours.prefix(32) {
                group.addTask { await rokuMode(of: device) }
                group.addTask { await callbacks(from: device) }
            }
            return await group.reduce(into: [Finding]()) { $0 += $1.map { [$0] } ?? [] }
        }
        return findings.sorted { ($0.topic, $0.message) < ($1.topic, $1.message) } + away
    }

    private var neighbours: [Device] { hub.devices.neighbours(in: network) }

    private func callbacks(from device: Device) async -> Finding? {
        guard let arrives = await hub.playback.hearsEvents(from: device) else { return nil }
        guard !arrives else { return Finding("events", .ok, "\(device.name) can call this machine.") }
        let port = hub.core.options.isServing ? "TCP port \(hub.core.options.mediaPort)" : "TCP connections"
        return Finding(
            "events", .problem,
            "\(device.name) cannot call this machine, so it can neither report changes nor fetch files from here.",
            advice: "Let the firewall accept \(port) from the home network.")
    }

    private func rokuMode(of device: Device) async -> Finding? {
        guard let roku = device.capability(RokuFacet.self) else { return nil }
        let mode: String
        do { mode = try await roku.client.identify().map { $0.controlMode ?? "enabled" } ?? "disabled" } catch {
            return Finding("roku", .problem, "\(device.name): \(Failure(error))")
        }
        let verdict: Finding.Verdict = ["disabled": .problem, "limited": .note][mode] ?? .ok
        return Finding(
            "roku", verdict, "\(device.name) has control by mobile apps set to \(mode).",
            advice: verdict == .ok ? nil : RokuFailure.changeSetting)
    }
}
