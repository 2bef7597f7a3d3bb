import HearthBase
import HearthNet

/// One thing that SSDP says a device is.
struct Advertisement: Equatable, Sendable {
    static let maxAge = 1800

    /// What all of a host's messages on one interface share.
    struct Origin: Sendable {
        let endpoint: Endpoint
        let bootID: Int
    }

    private(set) var target: String
    let udn: String
    /// The path of its root device's description.
    let path: String

    /// The root, and then each device's UDN, type and distinct service types.
    static func all(of root: HostedDevice) -> [Advertisement] {
        var all = [Advertisement(target: "upnp:rootdevice", udn: root.udn, path: root.path)]
        for device in root.tree {
            for target in [device.udn, device.type] + device.services.map(\.declaration.type) {
                let advertisement = Advertisement(target: target, udn: device.udn, path: root.path)
                if !all.contains(advertisement) { all.append(advertisement) }
            }
        }
        return all
    }

    /// What to say to a search, if anything. A search for a lower version is answered with that version.
    func answering(_ search: String) -> Advertisement? {
        if search == "ssdp:all" || search.equalsIgnoringCase(target) { return self }
        guard target.hasPrefix("urn:"), let colon = target.lastIndex(of: ":"), search.hasPrefix(target[...colon]) else {
            return nil
        }
        guard let ourVersion = Int(target[colon...].dropFirst()),
            let theirVersion = Int(search.trimmingPrefix(target[...colon])), theirVersion >= 1,
            theirVersion <= ourVersion
        else { return nil }
        var answer = self
        answer.target = search
        return answer
    }

    func reply(from origin: Origin) -> SSDPMessage {
        SSDPMessage(
            .reply,
            [
                "CACHE-CONTROL": "max-age=\(Self.maxAge)", "EXT": "", "LOCATION": "http://\(origin.endpoint)\(path)",
                "SERVER": Product.signature, "ST": target, "USN": usn, "BOOTID.UPNP.ORG": String(origin.bootID),
            ])
    }

    func notice(_ notice: SSDPMessage.Notice, from origin: Origin) -> SSDPMessage {
        let isAlive = notice == .alive
        return SSDPMessage(
            .notify,
            [
                "HOST": SSDPMessage.host, "CACHE-CONTROL": isAlive ? "max-age=\(Self.maxAge)" : nil,
                "LOCATION": isAlive ? "http://\(origin.endpoint)\(path)" : nil, "NT": target, "NTS": notice.rawValue,
                "SERVER": isAlive ? Product.signature : nil, "USN": usn, "BOOTID.UPNP.ORG": String(origin.bootID),
            ])
    }

    private var usn: String { target == udn ? udn : "\(udn)::\(target)" }
}
