import FoundationEssentials
import HearthNet

/// The files of `Web/`, which the build puts inside the executable.
package enum WebAssets {
    /// One file, in base64, as `scripts/embed-web` writes it.
    struct File {
        let tag: String
        let plain: StaticString
        let gzipped: StaticString
    }

    private static let types = [
        "html": "text/html; charset=utf-8", "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8",
        "svg": "image/svg+xml", "png": "image/png", "webmanifest": "application/manifest+json", "wav": "audio/wav",
    ]
    /// Media comes from the media port and from other servers in the home; everything else only from the hub.
    private static let policy =
        "default-src 'self'; connect-src 'self' http:; img-src 'self' data: blob: http:; media-src 'self' data: blob: http: https:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    /// Set while working on the app, to serve it from a folder without building.
    private static let liveFolder = ProcessInfo.processInfo.environment["HEARTHCAST_WEB"]

    /// The file at the request's path, or at `path` if one is given. A folder gives its `index.html`.
    package static func response(to request: HTTPRequest, path: String? = nil) -> HTTPResponse? {
        let segments = path?.split(separator: "/").map(String.init) ?? request.segments
        guard request.isGetOrHead,
            !segments.contains(where: { $0.hasPrefix(".") || $0.contains("/") })
        else { return nil }
        let name = (segments + (segments.last?.contains(".") == true ? [] : ["index.html"])).joined(separator: "/")
        guard let type = name.split(separator: ".").last.flatMap({ types[String($0)] }) else { return nil }
        var response = HTTPResponse(headers: [
            "Content-Type": type, "Cache-Control": "no-cache", "Vary": "Accept-Encoding",
            "Content-Security-Policy": policy, "Referrer-Policy": "no-referrer",
        ])
        if let liveFolder {
            guard let data = FileManager.default.contents(atPath: "\(liveFolder)/\(name)") else { return nil }
            response.body = .bytes(Array(data))
            return response
        }
        guard let file = embedded[name] else { return nil }
        response.headers["ETag"] = "W/\"\(file.tag)\""
        if request.headers["If-None-Match"] == response.headers["ETag"] {
            response.status = 304
        } else {
            let takesGzip = request.headers["Accept-Encoding"]?.firstRange(of: "gzip") != nil
            response.headers["Content-Encoding"] = takesGzip ? "gzip" : nil
            response.body = .bytes(
                Data(base64Encoded: "\(takesGzip ? file.gzipped : file.plain)").map(Array.init) ?? [])
        }
        return response
    }
}
