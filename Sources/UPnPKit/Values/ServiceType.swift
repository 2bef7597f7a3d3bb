import HearthBase

/// A service or device type, such as `urn:schemas-upnp-org:service:AVTransport:1`.
package struct ServiceType: Hashable, Sendable, CustomStringConvertible {
    /// The type exactly as the device wrote it, which is how it must be sent back.
    package let urn: String
    package let domain: String
    package let name: String

    /// Never fails: a type that is not in the standard form has itself as its name.
    package init(_ urn: String) {
        self.urn = urn.trimmed
        let parts = self.urn.split(separator: ":", omittingEmptySubsequences: false)
        domain = parts.count >= 4 ? String(parts[1]) : ""
        name = parts.count >= 4 ? String(parts[3]) : self.urn
    }

    /// Whether both are the same service, of any version.
    package func matches(_ other: ServiceType) -> Bool {
        name.equalsIgnoringCase(other.name) && domain.equalsIgnoringCase(other.domain)
    }

    package var description: String { urn }
}
