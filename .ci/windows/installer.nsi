; Installs Neurodraft for one user, with a Python of its own. build-installer gives the values in capitals.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Neurodraft"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Neurodraft"

; The only folder that is ever removed whole. Anything that a user keeps beside it stays.
!define RUNTIME "$INSTDIR\neurodraft-runtime"
; -E and -s keep another Python's settings and packages out.
!define START "-E -s -P -m neurodraft.designer.cli"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Neurodraft"

!define MUI_ICON "${WORK}/neurodraft.ico"
!define MUI_UNICON "${WORK}/neurodraft.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Neurodraft ${VERSION} for you alone. It needs no administrator and no Python."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes Neurodraft. Your projects, settings and recovery copies stay."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed
    ${DoWhile} ${FileExists} "${RUNTIME}\python311.dll"
        ClearErrors
        FileOpen $0 "${RUNTIME}\python311.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Neurodraft is open. Save your work, close it, and try again." /SD IDCANCEL IDRETRY +2
        Abort "Neurodraft is still open. Nothing was changed."
    ${Loop}
!macroend

Function Start
    SetOutPath "$DOCUMENTS"
    Exec '"${RUNTIME}\pythonw.exe" ${START}'
FunctionEnd

Section
    !insertmacro WaitUntilClosed
    RMDir /r "${RUNTIME}"
    SetOutPath "${RUNTIME}"
    File /r "${WORK}/runtime/*"
    SetOutPath "$INSTDIR"
    File "${WORK}/neurodraft.ico"
    FileOpen $0 "$INSTDIR\neurodraft.cmd" w
    FileWrite $0 '@"%~dp0neurodraft-runtime\python.exe" ${START} %*$\r$\n'
    FileClose $0

    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" DisplayName "Neurodraft"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\neurodraft.ico"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1

    DetailPrint "Preparing for a quick start"
    nsExec::Exec '"${RUNTIME}\python.exe" -E -s -m compileall -q "${RUNTIME}\Lib\site-packages\neurodraft"'
    Pop $0
    DetailPrint "Adding it to the Start menu"
    nsExec::ExecToLog '"${RUNTIME}\python.exe" ${START} desktop'
    Pop $0
    ${If} $0 != 0
        Abort "Neurodraft could not start. It needs 64-bit Windows 10 or later. The details name the cause."
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed
    nsExec::ExecToLog '"${RUNTIME}\python.exe" ${START} desktop --remove'
    Pop $0
    RMDir /r "${RUNTIME}"
    Delete "$INSTDIR\neurodraft.cmd"
    Delete "$INSTDIR\neurodraft.ico"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
