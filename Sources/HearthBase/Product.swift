/// How the product names itself to people and to other programs.
package enum Product {
    package static let name = "Hearthcast"
    package static let version = "0.2.0"
    /// For `User-Agent` and `Server`, in the form that UPnP asks for.
    package static let signature = "Linux/1 UPnP/1.0 DLNADOC/1.50 \(name)/\(version)"
}
