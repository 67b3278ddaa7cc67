/** TrueType files in base64, which Go puts in front of the scripts. */
declare const pdfFonts: {normal: string, bold: string};
/** The letters that they have. */
declare const pdfLetters: string;
