<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stillframe-capture">
    <comment>Stillframe capture</comment>
    <icon name="stillframe"/>
    <!-- Game cartridge images have this ending too, so the signature decides. -->
    <glob pattern="*.sfc"/>
    <magic priority="80">
      <match type="string" offset="0" value="\x89SFC\r\n\x1a\n"/>
    </magic>
  </mime-type>
</mime-info>
