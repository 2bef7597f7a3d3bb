/// A media server's tree of containers and items, with Samsung's two extra actions.
package enum ContentDirectory: String, UPnPService {
    case browse = """
        Browse(ObjectID, BrowseFlag, Filter, StartingIndex: Index, RequestedCount: Count, SortCriteria)
        -> Result, NumberReturned: Count, TotalMatches: Count, UpdateID
        """
    case search = """
        Search(ContainerID: ObjectID, SearchCriteria, Filter, StartingIndex: Index, RequestedCount: Count,
        SortCriteria) -> Result, NumberReturned: Count, TotalMatches: Count, UpdateID
        """
    case getSearchCapabilities = "GetSearchCapabilities() -> SearchCaps: SearchCapabilities"
    case getSortCapabilities = "GetSortCapabilities() -> SortCaps: SortCapabilities"
    case getSystemUpdateID = "GetSystemUpdateID() -> Id: SystemUpdateID"
    case getFeatureList = "X_GetFeatureList() -> FeatureList"
    case setBookmark = "X_SetBookmark(CategoryType, RID, ObjectID, PosSecond: ui4)"

    package static let declaration = ServiceDeclaration(
        .upnp, "ContentDirectory", Self.self,
        [
            StateVariable("SystemUpdateID", .ui4).evented,
            StateVariable("ContainerUpdateIDs").evented,
            StateVariable("A_ARG_TYPE_BrowseFlag", oneOf: ["BrowseMetadata", "BrowseDirectChildren"]),
        ],
        .of(.ui4, "A_ARG_TYPE_Index A_ARG_TYPE_Count A_ARG_TYPE_UpdateID"),
        .of(.string, "SearchCapabilities SortCapabilities A_ARG_TYPE_ObjectID"))
}

/// What an Xbox or Windows asks of a media server before it lists it.
package enum MediaReceiverRegistrar: String, UPnPService {
    case isAuthorized = "IsAuthorized(DeviceID) -> Result: i4"
    case isValidated = "IsValidated(DeviceID) -> Result: i4"
    case registerDevice = "RegisterDevice(RegistrationReqMsg: bin.base64) -> RegistrationRespMsg: bin.base64"

    package static let declaration = ServiceDeclaration(
        .microsoft, "X_MS_MediaReceiverRegistrar", Self.self,
        .of(
            .ui4,
            """
            AuthorizationGrantedUpdateID AuthorizationDeniedUpdateID ValidationSucceededUpdateID
            ValidationRevokedUpdateID
            """
        ).evented)
}
