<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-neurodraft">
    <comment>Neurodraft project</comment>
    <icon name="neurodraft"/>
    <glob pattern="*.ndraft"/>
  </mime-type>
</mime-info>
