; Installs Fitscope for one user, so it needs no administrator. windows.py writes product.nsh.
Unicode true
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include product.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fitscope"

Name "Fitscope ${VERSION}"
BrandingText " "
InstallDir "$LOCALAPPDATA\Programs\Fitscope"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON fitscope.ico
!define MUI_UNICON fitscope.ico
!define MUI_WELCOMEFINISHPAGE_BITMAP side.bmp
!define MUI_WELCOMEFINISHPAGE_BITMAP_STRETCH AspectFitHeight
!define MUI_DIRECTORYPAGE_TEXT_TOP "Fitscope will be installed for you alone, so it needs no administrator.$\n$\nIt is free, under the MIT licence. The licences of its parts will be in the folder named licences."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Fitscope.exe"
!define MUI_FINISHPAGE_TEXT "Fitscope is in the Start menu. A double click opens its documents and lessons."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Associate suffix type description
  WriteRegStr HKCU "${CLASSES}\${suffix}" "" "${type}"
  WriteRegStr HKCU "${CLASSES}\${type}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${type}\DefaultIcon" "" '"$INSTDIR\Fitscope.exe",0'
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open\command" "" '"$INSTDIR\Fitscope.exe" "%1"'
!macroend

!macro Dissociate suffix type description
  ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
  ${If} $0 == "${type}"
    DeleteRegKey HKCU "${CLASSES}\${suffix}"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${type}"
!macroend

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Fitscope is open. Save your work, close it, and then press Retry." /SD IDCANCEL IDRETRY +2
    Abort "Fitscope is open."
  ${Loop}
!macroend

; Only what the installer put there is removed, as the user may keep documents in the same folder.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\Uninstall Fitscope.exe"
    !insertmacro WaitUntilClosed Fitscope.exe
    !insertmacro WaitUntilClosed fitscope-cli.exe
    Delete "$INSTDIR\Fitscope.exe"
    Delete "$INSTDIR\fitscope-cli.exe"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
    RMDir /r "$LOCALAPPDATA\Fitscope\compiled"
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Fitscope needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "Fitscope\*"
  WriteUninstaller "$INSTDIR\Uninstall Fitscope.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Fitscope.lnk" "$INSTDIR\Fitscope.exe"
  !insertmacro EachFileType Associate
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" DisplayName Fitscope
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\Fitscope.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall Fitscope.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall Fitscope.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Fitscope.lnk"
  !insertmacro EachFileType Dissociate
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
