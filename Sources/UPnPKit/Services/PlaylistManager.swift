import HearthBase

extension OpenHome {
    /// A server's saved playlists.
    package enum PlaylistManager: String, UPnPService {
        case metadata = "Metadata() -> Metadata"
        case imagesXml = "ImagesXml() -> ImagesXml"
        case playlistsMax = "PlaylistsMax() -> Value: PlaylistsMax"
        case tracksMax = "TracksMax() -> Value: TracksMax"
        case playlistArrays = "PlaylistArrays() -> Token: ui4, IdArray, TokenArray"
        case playlistArraysChanged = "PlaylistArraysChanged(Token: ui4) -> Value: boolean"
        case playlistReadArray = "PlaylistReadArray(Id) -> Array: bin.base64"
        case playlistReadList = "PlaylistReadList(IdList) -> PlaylistList"
        case playlistRead = "PlaylistRead(Id) -> Name, Description, ImageId: Id"
        case playlistSetName = "PlaylistSetName(Id, Name)"
        case playlistSetDescription = "PlaylistSetDescription(Id, Description)"
        case playlistSetImageId = "PlaylistSetImageId(Id, ImageId: Id)"
        case playlistInsert = "PlaylistInsert(AfterId: Id, Name, Description, ImageId: Id) -> NewId: Id"
        case playlistDeleteId = "PlaylistDeleteId(Value: Id)"
        case playlistMove = "PlaylistMove(Id, AfterId: Id)"
        case read = "Read(Id, TrackId: Id) -> Metadata"
        case readList = "ReadList(Id, TrackIdList) -> TrackList"
        case insert = "Insert(Id, AfterTrackId: Id, Metadata) -> NewTrackId: Id"
        case deleteId = "DeleteId(Id, TrackId: Id)"
        case deleteAll = "DeleteAll(Id)"

        package static let declaration = ServiceDeclaration(
            .openHome, "PlaylistManager", Self.self,
            .of(.string, "Metadata ImagesXml").evented, .of(.base64, "IdArray TokenArray").evented,
            .of(.ui4, "PlaylistsMax TracksMax").evented, .of(.ui4, "A_ARG_TYPE_Id"))
    }
}
