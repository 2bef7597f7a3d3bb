/// The pictures from the last keyframe on, or none if they have grown too many.
package struct RecentPictures {
    private static let mostPictures = 150
    private static let mostBytes = 2 << 20

    package private(set) var pictures: [LivePicture] = []
    private var byteCount = 0

    package init() {}

    package mutating func add(_ picture: LivePicture, isKeyframe: Bool) {
        if isKeyframe { self = RecentPictures() }
        guard isKeyframe || !pictures.isEmpty else { return }
        pictures.append(picture)
        byteCount += picture.video.byteCount
        if pictures.count > Self.mostPictures || byteCount > Self.mostBytes { self = RecentPictures() }
    }
}
