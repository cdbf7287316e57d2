@echo off
rem Double-click to open blitzcam in the browser.
cd /d "%~dp0"
if not exist run.py goto zipped
rem Any will do to start with: run.py picks the one that the libraries are made for, which may not be the newest.
rem The Microsoft Store's stand-in for Python fails this check.
set "SUITS=import sys; sys.exit(sys.version_info < (3, 11))"
set "PYTHON=py -3"
%PYTHON% -c "%SUITS%" >nul 2>nul && goto start
set "PYTHON=python"
%PYTHON% -c "%SUITS%" >nul 2>nul && goto start
echo blitzcam needs Python, which is free. Install Python 3.14, 64-bit, from
echo     https://www.python.org/downloads/
echo and then double-click this file again.
echo.
echo blitzcam trenger Python, som er gratis. Installer 3.14 fra adressen over, og dobbeltklikk denne filen igjen.
goto failed

:zipped
echo Unpack the download first: right-click it and choose Extract All. Then double-click this file there.
echo Pakk ut nedlastingen, og dobbeltklikk denne filen i den nye mappen.
goto failed

:start
%PYTHON% run.py serve %* && exit /b 0

:failed
pause
exit /b 1
