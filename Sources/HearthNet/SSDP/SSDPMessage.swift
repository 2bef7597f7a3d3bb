import HearthBase

/// One SSDP datagram: a search, a reply to one, or an announcement.
package struct SSDPMessage: Equatable, Sendable {
    package enum Kind: String, Sendable {
        case search = "M-SEARCH * HTTP/1.1"
        case reply = "HTTP/1.1 200 OK"
        case notify = "NOTIFY * HTTP/1.1"
    }

    package enum Notice: String, Sendable {
        case alive = "ssdp:alive"
        case byebye = "ssdp:byebye"
        case update = "ssdp:update"
    }

    private struct Field: Equatable {
        let name: String
        let value: String
    }

    package static let host = "239.255.255.250:1900"

    package let kind: Kind
    private let fields: [Field]

    /// Headers are sent in this order; one whose value is nil is left out.
    package init(_ kind: Kind, _ headers: KeyValuePairs<String, String?>) {
        self.kind = kind
        fields = headers.compactMap { name, value in value.map { Field(name: name, value: $0) } }
    }

    /// Reads a datagram, whatever its header case, spacing and line ends. Nil if it is not SSDP.
    package init?(_ datagram: some Collection<UInt8>) {
        let lineEnds: [UInt8] = [0x0A, 0x0D, 0]
        let lines = datagram.split { lineEnds.contains($0) }
        guard let first = lines.first else { return nil }
        let words = String(decoding: first, as: UTF8.self).uppercased().split(separator: " ")
        switch words.first {
        case "M-SEARCH": kind = .search
        case "NOTIFY": kind = .notify
        case let version? where version.hasPrefix("HTTP/1.") && words.dropFirst().first == "200": kind = .reply
        default: return nil
        }
        fields = lines.dropFirst().compactMap { line in
            guard let colon = line.firstIndex(of: UInt8(ascii: ":")) else { return nil }
            return Field(
                name: String(decoding: line[..<colon], as: UTF8.self).trimmed,
                value: String(decoding: line[colon...].dropFirst(), as: UTF8.self).trimmed)
        }
    }

    /// A search for `target`, to be answered within `wait` seconds.
    package static func search(for target: String, wait: Int = 1) -> SSDPMessage {
        SSDPMessage(.search, ["HOST": host, "MAN": "\"ssdp:discover\"", "MX": String(wait), "ST": target])
    }

    package var bytes: [UInt8] {
        var output = Array("\(kind.rawValue)\r\n".utf8)
        for field in fields {
            output += "\(field.name):\(field.value.isEmpty ? "" : " ")".utf8
            output += field.value.utf8.filter { $0 >= 0x20 }
            output += "\r\n".utf8
        }
        return output + "\r\n".utf8
    }

    package subscript(header: String) -> String? { fields.first { $0.name.equalsIgnoringCase(header) }?.value }

    /// What is searched for, or announced.
    package var target: String? { self[kind == .notify ? "NT" : "ST"] }

    package var notice: Notice? { self["NTS"].flatMap { Notice(rawValue: $0.lowercased()) } }

    package var location: String? { self["LOCATION"] }

    /// The device's part of the USN. Some devices join it to the target with one colon instead of two.
    package var udn: String? {
        guard let usn = self["USN"] else { return nil }
        let end = ["::", ":urn:", ":upnp:rootdevice"].compactMap { usn.firstRange(of: $0)?.lowerBound }.min()
        let udn = String(usn[..<(end ?? usn.endIndex)])
        return udn.isEmpty ? nil : udn
    }

    /// For how many seconds the announcement holds.
    package var maxAge: Int? {
        guard let control = self["CACHE-CONTROL"]?.lowercased(), let key = control.firstRange(of: "max-age") else {
            return nil
        }
        return Int(control[key.upperBound...].drop { " =\"".contains($0) }.prefix { $0.isNumber })
    }

    /// A number that changes when the device restarts. Sonos has a header of its own for it.
    package var bootID: Int? { (self["BOOTID.UPNP.ORG"] ?? self["X-RINCON-BOOTSEQ"]).flatMap { Int($0) } }

    /// The boot number that an `ssdp:update` says will follow, without a restart.
    var nextBootID: Int? { self["NEXTBOOTID.UPNP.ORG"].flatMap { Int($0) } }
}
