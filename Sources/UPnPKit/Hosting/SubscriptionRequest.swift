import HearthBase
import HearthNet

/// A SUBSCRIBE or UNSUBSCRIBE request, checked.
enum SubscriptionRequest: Equatable {
    case subscribe(callbacks: [WebAddress], seconds: Int)
    case renew(sid: String, seconds: Int)
    case cancel(sid: String)

    struct Refusal: Error, Equatable {
        let status: Int
        let reason: String
    }

    static let longestLease = 1800
    private static let callbackLimit = 4

    /// - Parameter interface: The one that the request came in on. Callbacks must be literal addresses in its subnet,
    ///   or anyone could have the device send to any host (CVE-2020-12695).
    init(_ request: HTTPRequest, on interface: NetworkInterface?) throws(Refusal) {
        let headers = request.headers
        let asked = headers["TIMEOUT"].flatMap { Int($0.lowercased().trimmingPrefix("second-")) } ?? 0
        let seconds = (1...Self.longestLease).contains(asked) ? asked : Self.longestLease
        if let sid = headers["SID"] {
            guard headers["CALLBACK"] == nil, headers["NT"] == nil else {
                throw Refusal(status: 400, reason: "SID cannot go with CALLBACK or NT.")
            }
            self = request.method == "SUBSCRIBE" ? .renew(sid: sid, seconds: seconds) : .cancel(sid: sid)
            return
        }
        guard request.method == "SUBSCRIBE" else { throw Refusal(status: 412, reason: "SID is missing.") }
        guard headers["NT"] == "upnp:event" else { throw Refusal(status: 412, reason: "NT must be upnp:event.") }

        let texts = (headers["CALLBACK"] ?? "").split(separator: "<").compactMap { $0.split(once: ">")?.before }
        let callbacks = texts.compactMap { WebAddress(String($0)) }.filter { callback in
            callback.scheme == "http" && callback.address.map { interface?.contains($0) == true } == true
        }
        guard !callbacks.isEmpty, callbacks.count == texts.count else {
            throw Refusal(status: 412, reason: "CALLBACK must be http addresses in this subnet, each within < and >.")
        }
        self = .subscribe(callbacks: Array(callbacks.prefix(Self.callbackLimit)), seconds: seconds)
    }
}
