import HearthNet

/// The documented way to a Roku, which every model offers.
struct ECPOverHTTP {
    let endpoint: Endpoint

    /// What only ECP-2 can say is answered as a device answers a request that it does not know.
    func send(_ request: ECPRequest) async throws -> ECPReply {
        guard let (method, target) = request.http else { return ECPReply(status: 404) }
        var call = HTTPCall(method, "http://\(endpoint)\(target)", timeout: request.timeout)
        call.body = method == "POST" ? [] : nil
        call.reusesConnection = request.isRepeatable
        let reply = try await call.send()
        return ECPReply(status: reply.status, contentType: reply.headers["Content-Type"], body: reply.body)
    }
}
